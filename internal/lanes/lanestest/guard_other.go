//go:build !linux && !darwin

package lanestest

import "testing"

func guardedBytes(_ testing.TB, size int) []byte { return make([]byte, size, max(size, 16)) }
