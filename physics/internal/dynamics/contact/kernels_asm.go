//go:build (amd64 || arm64) && !purego

package contact

import "github.com/slate/slate/physics/internal/dynamics/body"

//go:noescape
func freshAsm(pairs *Pair, states *body.State, fresh *uint8, n int, ahead *Lookahead)

//go:noescape
func prepareAsm(s *Step, motions *body.Motion, blocks *Block, n int, plans *body.Lanes)

//go:noescape
func refreshAsm(s *Step, motions *body.Motion, blocks *Block, n int, plans *body.Lanes, axes *body.Axis)

//go:noescape
func solveBiasedAsm(s *Step, motions *body.Motion, blocks *Block, n int)

//go:noescape
func relaxAsm(s *Step, motions *body.Motion, blocks *Block, n int)

//go:noescape
func restitutionAsm(s *Step, motions *body.Motion, blocks *Block, n int)

//go:noescape
func storeAsm(s *Step, hits *uint8, blocks *Block, n int, plans *body.Lanes)

//go:noescape
func nextLoadedAsm(blocks *Block, n int, least *float32) (index int, loaded uint8)
