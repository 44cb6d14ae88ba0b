/**
 * How {@code freshet sql} reads statements and prints results, all on the command's own thread. Not
 * API.
 */
@NullMarked
package io.freshet.cli.sql;

import org.jspecify.annotations.NullMarked;
