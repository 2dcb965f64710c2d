// Package hosting has only tests: of physics worlds as guests of a runtime,
// their scratch, their footprint and their numbers.
package hosting
