// Package frames sets Slate's allocators and workers beside the alternatives.
package frames
