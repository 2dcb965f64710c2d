//go:build (!amd64 && !arm64) || purego

package mesh

import (
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/collision/bvh"
	"github.com/slate/slate/physics/internal/collision/shape"
)

func nearNodesAsm(*bvh.Node, *probe, *lanes.Float) uint32 { panic("mesh: no assembly") }
func placeAsm(*block, *probe, *placed) uint32             { panic("mesh: no assembly") }
func lowCornersAsm(*block, *filter, *placed) uint32       { panic("mesh: no assembly") }
func nearFacesAsm(*placed, *filter, *candidates)          { panic("mesh: no assembly") }
func nearSegmentAsm(*placed, *filter, *candidates)        { panic("mesh: no assembly") }
func crossingsAsm(*shape.Wedge, *arc, *edgeSet, int)      { panic("mesh: no assembly") }
func pierceAsm(*block, *ray) uint32                       { panic("mesh: no assembly") }
func triangulateAsm(*grid, *samples, *block)              { panic("mesh: no assembly") }
func stretchAsm(*scaling, *block, *block)                 { panic("mesh: no assembly") }
