package viewer

import (
	"crypto/sha256"
	"math"
	"slices"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics"
)

// tileCells is the width of the squares in which a height field is sent, so that an edit sends only those that it changes.
const tileCells = 64

// A shapeSet is the shapes that the page has. Each is sent once, and dropped with its last user.
type shapeSet struct {
	sent   map[*physics.Shape]*sentShape
	meshes map[digest]*sentMesh
	used   map[uint32][]*physics.Shape // by object
	last   uint32
}

type digest [sha256.Size]byte

// A sentShape has meshes if it has triangles. The page draws all spheres and capsules as its own shape 0.
type sentShape struct {
	meshes []*sentMesh
	users  int // objects
	ends   [2]geom.Vec3
	radius float32
}

// A sentMesh is one of the page's shapes.
type sentMesh struct {
	number uint32
	users  int // sentShapes
	digest digest
}

func newShapeSet() shapeSet {
	return shapeSet{sent: map[*physics.Shape]*sentShape{}, meshes: map[digest]*sentMesh{}, used: map[uint32][]*physics.Shape{}}
}

func (set *shapeSet) send(w *words, arrivals []arrival) {
	for _, a := range arrivals {
		for _, look := range a.looks {
			if set.sent[look.Shape] == nil {
				set.sent[look.Shape] = set.sendOne(w, look.Shape)
			}
			set.sent[look.Shape].users++
			set.used[a.number] = append(set.used[a.number], look.Shape)
		}
	}
}

func (set *shapeSet) sendOne(w *words, shape *physics.Shape) *sentShape {
	g, sent := shape.Geometry(), new(sentShape)
	switch columns := shape.Info().Columns; {
	case g.Points == nil:
	case columns > 0:
		for _, tile := range tiles(&g, columns-1) {
			sent.meshes = append(sent.meshes, set.sendMesh(w, &tile))
		}
	case g.Triangles == nil:
		sent.ends, sent.radius = [2]geom.Vec3{g.Points[0], g.Points[len(g.Points)-1]}, g.Radius
	default:
		sent.meshes = append(sent.meshes, set.sendMesh(w, &g))
	}
	return sent
}

// tiles divides a height field that has so many cells in a row.
func tiles(field *physics.Geometry, cells int) (all []physics.Geometry) {
	across := (cells + tileCells - 1) / tileCells
	for i, t := range field.Triangles {
		cell := field.Numbers[i] / 2
		n := cell/cells/tileCells*across + cell%cells/tileCells
		for len(all) <= n {
			all = append(all, physics.Geometry{})
		}
		all[n].Triangles = append(all[n].Triangles, t)
	}
	own := make([]uint32, len(field.Points)) // each point's index in the tile at hand, if it is there
	for n := range all {
		tile, taken := &all[n], []uint32(nil)
		for i := range tile.Triangles {
			for k, p := range tile.Triangles[i] {
				if int(own[p]) >= len(taken) || taken[own[p]] != p {
					own[p], taken, tile.Points = uint32(len(taken)), append(taken, p), append(tile.Points, field.Points[p])
				}
				tile.Triangles[i][k] = own[p]
			}
		}
	}
	return slices.DeleteFunc(all, func(tile physics.Geometry) bool { return tile.Triangles == nil })
}

// sendMesh writes a mesh, unless the page has an equal one.
func (set *shapeSet) sendMesh(w *words, g *physics.Geometry) *sentMesh {
	start := len(*w)
	*w = slices.Grow(*w, 12*(1+len(g.Points)+len(g.Triangles)))
	w.ints(set.last+1, uint32(len(g.Points)), uint32(len(g.Triangles)))
	for _, p := range g.Points {
		w.ints(math.Float32bits(p.X), math.Float32bits(p.Y), math.Float32bits(p.Z))
	}
	for _, t := range g.Triangles {
		w.ints(t[:]...)
	}
	key := digest(sha256.Sum256((*w)[start+4:]))
	if set.meshes[key] == nil {
		set.last++
		set.meshes[key] = &sentMesh{number: set.last, digest: key}
	} else {
		*w = (*w)[:start]
	}
	set.meshes[key].users++
	return set.meshes[key]
}

// release returns the meshes whose last users are among the changed objects that are gone.
func (set *shapeSet) release(changed []uint32, objects []object) (dropped []uint32) {
	for _, n := range changed {
		if objects[n].state != absent {
			continue
		}
		for _, shape := range set.used[n] {
			sent := set.sent[shape]
			if sent.users--; sent.users > 0 {
				continue
			}
			delete(set.sent, shape)
			for _, mesh := range sent.meshes {
				if mesh.users--; mesh.users == 0 {
					delete(set.meshes, mesh.digest)
					dropped = append(dropped, mesh.number)
				}
			}
		}
		delete(set.used, n)
	}
	return dropped
}
