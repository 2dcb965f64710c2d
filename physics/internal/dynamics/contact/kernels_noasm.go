//go:build (!amd64 && !arm64) || purego

package contact

import "github.com/slate/slate/physics/internal/dynamics/body"

func freshAsm(*Pair, *body.State, *uint8, int, *Lookahead)                 { panic("no assembly") }
func prepareAsm(*Step, *body.Motion, *Block, int, *body.Lanes)             { panic("no assembly") }
func refreshAsm(*Step, *body.Motion, *Block, int, *body.Lanes, *body.Axis) { panic("no assembly") }
func solveBiasedAsm(*Step, *body.Motion, *Block, int)                      { panic("no assembly") }
func relaxAsm(*Step, *body.Motion, *Block, int)                            { panic("no assembly") }
func restitutionAsm(*Step, *body.Motion, *Block, int)                      { panic("no assembly") }
func storeAsm(*Step, *uint8, *Block, int, *body.Lanes)                     { panic("no assembly") }

func nextLoadedAsm(*Block, int, *float32) (int, uint8) { panic("no assembly") }
