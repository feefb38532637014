/**
 * What your code compiles against. Implement {@link dev.perch.api.Handler}; Perch implements the
 * other interfaces and may add members to them in any release, so do not implement those yourself.
 */
@NullMarked
package dev.perch.api;

import org.jspecify.annotations.NullMarked;
