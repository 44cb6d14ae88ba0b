/**
 * AMQP 1.0 as an adapter on the core, with ProtonJ2's engine for the protocol's state.
 *
 * <p>Not API. The owner thread alone touches this state.
 */
@NullMarked
package io.freshet.amqp;

import org.jspecify.annotations.NullMarked;
