// Package bench sets Slate's kernels beside other Go libraries.
// It is a module of its own so that users of Slate never download those.
package bench
