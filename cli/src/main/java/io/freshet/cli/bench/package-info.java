/**
 * The load behind {@code freshet bench}. Each producer and consumer has a connection and a thread,
 * and they share the {@code Schedule} and the {@code Tally}. Times are nanoseconds since the start.
 * Not API.
 */
@NullMarked
package io.freshet.cli.bench;

import org.jspecify.annotations.NullMarked;
