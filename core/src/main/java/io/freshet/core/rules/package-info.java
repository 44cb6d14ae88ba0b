/**
 * What administrators have declared, and what follows from it for a name or a user. All of it is
 * immutable, so any thread may read it. Not API.
 *
 * <p>The files and the definitions made at run time become one {@link
 * io.freshet.core.rules.Rulebook}: properties, bridges, users and rights. It is built off the owner
 * and swapped in whole. A session checks rights and inherits properties once for a run of sends to
 * one destination, and a new rulebook ends that run.
 */
@NullMarked
package io.freshet.core.rules;

import org.jspecify.annotations.NullMarked;
