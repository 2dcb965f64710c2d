//go:build !(amd64 || arm64) || purego

package tree

import "github.com/slate/slate/geom"

func matricesAsm(*Node, *int32, *geom.Affine, int) { panic("tree: no assembly in this build") }

func multiplyAsm(_, _, _ *geom.Affine, _ int) { panic("tree: no assembly in this build") }
