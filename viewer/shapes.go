package viewer

import (
	"math"
	"slices"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics"
)

// A shapeSet is the shapes that the page has. Each is sent once, and dropped with its last user.
type shapeSet struct {
	sent map[*physics.Shape]*sentShape
	used map[uint32][]*physics.Shape // by object
	last uint32
}

// A sentShape has a number if it has triangles. The page draws all spheres and capsules as its own shape 0.
type sentShape struct {
	number uint32
	users  int
	ends   [2]geom.Vec3
	radius float32
}

func (set *shapeSet) send(w *words, arrivals []arrival) {
	for _, a := range arrivals {
		for _, look := range a.looks {
			if set.sent[look.Shape] == nil {
				set.sent[look.Shape] = set.sendOne(w, look.Shape.Geometry())
			}
			set.sent[look.Shape].users++
			set.used[a.number] = append(set.used[a.number], look.Shape)
		}
	}
}

func (set *shapeSet) sendOne(w *words, g physics.Geometry) *sentShape {
	if g.Points == nil {
		return new(sentShape)
	} else if g.Triangles == nil {
		return &sentShape{ends: [2]geom.Vec3{g.Points[0], g.Points[len(g.Points)-1]}, radius: g.Radius}
	}
	set.last++
	*w = slices.Grow(*w, 12*(1+len(g.Points)+len(g.Triangles)))
	w.ints(set.last, uint32(len(g.Points)), uint32(len(g.Triangles)))
	for _, p := range g.Points {
		w.ints(math.Float32bits(p.X), math.Float32bits(p.Y), math.Float32bits(p.Z))
	}
	for _, t := range g.Triangles {
		w.ints(t[:]...)
	}
	return &sentShape{number: set.last}
}

// release returns the shapes whose last users are among the changed objects that are gone.
func (set *shapeSet) release(changed []uint32, objects []object) (dropped []uint32) {
	for _, n := range changed {
		if objects[n].state != absent {
			continue
		}
		for _, shape := range set.used[n] {
			sent := set.sent[shape]
			if sent.users--; sent.users == 0 {
				if delete(set.sent, shape); sent.number != 0 {
					dropped = append(dropped, sent.number)
				}
			}
		}
		delete(set.used, n)
	}
	return dropped
}
