/**
 * Converts messages between AMQP's encoding and the native one, by the OASIS JMS mapping. It reads
 * in place, and not through ProtonJ2's codec, because keeping a bare message byte for byte needs
 * offsets, and because that codec would build every value as an object.
 *
 * <p>Not API. It has no state.
 */
@NullMarked
package io.freshet.amqp.message;

import org.jspecify.annotations.NullMarked;
