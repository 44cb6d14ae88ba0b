/**
 * What the adapters of AMQP and STOMP share: a socket as they see it, sends paced by the core's
 * credit, whole messages out of its parts and live frames, and the making of native messages.
 *
 * <p>Not API. The owner thread alone touches this state.
 */
@NullMarked
package io.freshet.adapter;

import org.jspecify.annotations.NullMarked;
