//go:build (amd64 || arm64) && !purego

package mesh

import (
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/collision/bvh"
	"github.com/slate/slate/physics/internal/collision/shape"
)

//go:noescape
func nearNodesAsm(n *bvh.Node, p *probe, gaps *lanes.Float) (mask uint32)

//go:noescape
func placeAsm(b *block, p *probe, out *placed) (mask uint32)

//go:noescape
func lowCornersAsm(b *block, f *filter, at *placed) (mask uint32)

//go:noescape
func nearFacesAsm(at *placed, f *filter, out *candidates)

//go:noescape
func nearSegmentAsm(at *placed, f *filter, out *candidates)

//go:noescape
func crossingsAsm(wedges *shape.Wedge, a *arc, out *edgeSet, n int)

//go:noescape
func pierceAsm(b *block, r *ray) (mask uint32)

//go:noescape
func triangulateAsm(of *grid, s *samples, b *block)

//go:noescape
func stretchAsm(s *scaling, b, out *block)
