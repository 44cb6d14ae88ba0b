/** Reads the files of {@code freshet publish}, on the command's own thread. Not API. */
@NullMarked
package io.freshet.cli.replay;

import org.jspecify.annotations.NullMarked;
