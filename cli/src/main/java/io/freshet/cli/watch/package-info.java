/**
 * The forms of {@code freshet watch}. The view's thread calls the listeners, and the command's own
 * thread does all the writing. Not API.
 */
@NullMarked
package io.freshet.cli.watch;

import org.jspecify.annotations.NullMarked;
