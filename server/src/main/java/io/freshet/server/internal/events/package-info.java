/**
 * The HTTP routes that publish and search events and manage tenants, and their wiring to the
 * broker.
 *
 * <p>Not API. Routes run on worker threads, where they may wait for the owner.
 */
@NullMarked
package io.freshet.server.internal.events;

import org.jspecify.annotations.NullMarked;
