package bones

import (
	"cmp"

	"github.com/slate/slate/arena"
	"github.com/slate/slate/bones/internal/pool"
	"github.com/slate/slate/bones/internal/solve"
	"github.com/slate/slate/bones/internal/tree"
	"github.com/slate/slate/geom"
)

// memory is the flat, pointer-free arrays that hold all characters.
type memory struct {
	store      *arena.Store
	characters []character

	nodes      pool.Pool[tree.Node]
	poses      pool.Pool[tree.Pose] // at the same indices as nodes
	matrices   pool.Pool[geom.Affine]
	points     pool.Pool[solve.Point]
	bones      pool.Pool[solve.Bone]
	springs    pool.Pool[JointParams]
	drives     pool.Pool[solve.Drive]
	components pool.Pool[component]
	mounts     pool.Pool[solve.Mount]
	shapes     pool.Pool[solve.Shape]
}

func (m *memory) open(store *arena.Store, limit int) {
	store.SetLimit(limit)
	*m = memory{
		store: store,
		nodes: pool.New[tree.Node](store, "transforms"), poses: pool.New[tree.Pose](store, "poses"),
		matrices: pool.New[geom.Affine](store, "transforms"), points: pool.New[solve.Point](store, "chains"),
		bones: pool.New[solve.Bone](store, "constants"), springs: pool.New[JointParams](store, "constants"),
		drives: pool.New[solve.Drive](store, "chains"), components: pool.New[component](store, "chains"),
		mounts: pool.New[solve.Mount](store, "constants"), shapes: pool.New[solve.Shape](store, "colliders"),
	}
}

// needs is a number of records of each kind.
type needs struct{ nodes, matrices, points, bones, springs, drives, components, mounts, shapes int }

// characterNeeds returns what every character of the rig holds.
func (r *Rig) characterNeeds() needs {
	return needs{nodes: len(r.poses), points: len(r.joints), drives: len(r.drives), components: len(r.components), shapes: len(r.mounts)}
}

// sharedNeeds returns what the characters of the rig hold between them.
func (r *Rig) sharedNeeds() needs {
	return needs{bones: intervals * len(r.joints), mounts: len(r.mounts)}
}

// add counts the room that runs of these lengths take up.
func (n *needs) add(runs needs) {
	n.nodes += pool.Size(runs.nodes)
	n.matrices += pool.Size(runs.matrices)
	n.points += pool.Size(runs.points)
	n.bones += pool.Size(runs.bones)
	n.springs += pool.Size(runs.springs)
	n.drives += pool.Size(runs.drives)
	n.components += pool.Size(runs.components)
	n.mounts += pool.Size(runs.mounts)
	n.shapes += pool.Size(runs.shapes)
}

// reserve makes sure that one run of each of these lengths can be taken.
func (m *memory) reserve(n needs) error {
	if len(m.shapes.Items) == 0 {
		if err := m.shapes.Fit(len(solve.Absent)); err != nil {
			return memoryError(err)
		}
		m.addAbsentShapes()
	}
	return memoryError(cmp.Or(m.nodes.Reserve(n.nodes), m.poses.Reserve(n.nodes), m.matrices.Reserve(n.matrices),
		m.points.Reserve(n.points), m.bones.Reserve(n.bones), m.springs.Reserve(n.springs), m.drives.Reserve(n.drives),
		m.components.Reserve(n.components), m.mounts.Reserve(n.mounts), m.shapes.Reserve(n.shapes)))
}

// fit makes sure that, after clear, runs that add up to total can be taken.
func (m *memory) fit(total needs, characters int) error {
	return cmp.Or(m.fitCharacters(characters), memoryError(cmp.Or(m.nodes.Fit(total.nodes), m.poses.Fit(total.nodes),
		m.matrices.Fit(total.matrices), m.points.Fit(total.points), m.bones.Fit(total.bones), m.springs.Fit(total.springs),
		m.drives.Fit(total.drives), m.components.Fit(total.components), m.mounts.Fit(total.mounts),
		m.shapes.Fit(total.shapes+len(solve.Absent)))))
}

func (m *memory) fitCharacters(count int) (err error) {
	if count > cap(m.characters) {
		m.characters, err = arena.Grow(m.store, "characters", m.characters, count)
	}
	return memoryError(err)
}

func (m *memory) addAbsentShapes() {
	m.shapes.Take(len(solve.Absent))
	copy(m.shapes.Items, solve.Absent[:])
}

// clear forgets every character, and keeps the memory.
func (m *memory) clear() {
	m.characters = m.characters[:0]
	m.nodes.Clear()
	m.poses.Clear()
	m.matrices.Clear()
	m.points.Clear()
	m.bones.Clear()
	m.springs.Clear()
	m.drives.Clear()
	m.components.Clear()
	m.mounts.Clear()
	m.shapes.Clear()
	m.addAbsentShapes()
}

func (m *memory) tables() solve.Tables {
	return solve.Tables{
		Nodes: m.nodes.Items, Points: m.points.Items, Bones: m.bones.Items,
		Drives: m.drives.Items, Mounts: m.mounts.Items, Shapes: m.shapes.Items,
	}
}

// buffers is Go memory that calls reuse.
type buffers struct {
	inTree   []geom.Affine
	indices  []int32
	bytes    []byte
	seen     []bool
	listed   []*Rig  // the rigs of a snapshot
	listedAs []int32 // for each entry of the registry, its place among those
}

// resize returns a slice of n values with unspecified contents, in the memory of s if it fits.
func resize[T any](s []T, n int) []T {
	if n > cap(s) {
		return make([]T, n)
	}
	return s[:n]
}
