/**
 * What {@code freshet demo} runs: a broker and some small applications. It uses only Freshet's
 * public API, so it is also a large example; start reading at {@link io.freshet.cli.demo.Demo}.
 * Each {@link io.freshet.cli.demo.Actor} has a thread of its own. Not API.
 */
@NullMarked
package io.freshet.cli.demo;

import org.jspecify.annotations.NullMarked;
