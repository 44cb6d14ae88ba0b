/**
 * STOMP 1.1 and 1.2 as an adapter on the core, with Netty's codec for its frames.
 *
 * <p>Not API. The owner thread alone touches this state.
 */
@NullMarked
package io.freshet.stomp;

import org.jspecify.annotations.NullMarked;
