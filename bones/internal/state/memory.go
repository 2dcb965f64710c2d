package state

import (
	"cmp"
	"fmt"

	"github.com/slate/slate/arena"
	"github.com/slate/slate/bones/internal/pool"
	"github.com/slate/slate/bones/internal/rig"
	"github.com/slate/slate/bones/internal/rigdef"
	"github.com/slate/slate/bones/internal/solve"
	"github.com/slate/slate/bones/internal/tree"
	"github.com/slate/slate/bones/internal/valid"
)

// Memory is the flat, pointer-free arrays that hold all characters.
type Memory struct {
	Store      *arena.Store
	Characters []Character

	Nodes       pool.Pool[tree.Node]
	Poses       pool.Pool[tree.Pose] // at the same indices as Nodes
	Axes        pool.Pool[tree.Axes] // likewise, as far as any character has needed them
	Points      pool.Pool[solve.Point]
	Contacts    pool.Pool[solve.Contacts]
	Bones       pool.Pool[solve.Bone]
	Springs     pool.Pool[rigdef.JointParams]
	Forcings    pool.Pool[solve.Forcing]
	Components  pool.Pool[rig.ComponentState]
	LocalShapes pool.Pool[solve.LocalShape]
	Shapes      pool.Pool[solve.Shape]
}

func (m *Memory) open(store *arena.Store, limit int) {
	store.SetLimit(limit)
	*m = Memory{
		Store: store,
		Nodes: pool.New[tree.Node](store, "transforms"), Poses: pool.New[tree.Pose](store, "poses"),
		Axes: pool.New[tree.Axes](store, "transforms"), Points: pool.New[solve.Point](store, "chains"),
		Contacts: pool.New[solve.Contacts](store, "chains"),
		Bones:    pool.New[solve.Bone](store, "constants"), Springs: pool.New[rigdef.JointParams](store, "constants"),
		Forcings: pool.New[solve.Forcing](store, "chains"), Components: pool.New[rig.ComponentState](store, "chains"),
		LocalShapes: pool.New[solve.LocalShape](store, "constants"), Shapes: pool.New[solve.Shape](store, "colliders"),
	}
}

// Needs is a number of records of each kind.
type Needs struct {
	Nodes, Points, Contacts, Bones, Springs, Forcings, Components, LocalShapes, Shapes int
	Axes                                                                               bool
}

// CharacterNeeds returns what every character of the rig holds.
func CharacterNeeds(r *rig.Rig) Needs {
	return Needs{Nodes: len(r.Poses), Points: len(r.Joints), Forcings: len(r.Forcings), Components: len(r.Components), Shapes: len(r.Colliders)}
}

// SharedNeeds returns what the characters of the rig hold between them.
func SharedNeeds(r *rig.Rig) Needs {
	return Needs{Bones: intervals * len(r.Joints), LocalShapes: len(r.Colliders)}
}

// Add counts the room that runs of these lengths take up.
func (n *Needs) Add(runs Needs) {
	n.Nodes += pool.Size(runs.Nodes)
	n.Axes = n.Axes || runs.Axes
	n.Points += pool.Size(runs.Points)
	n.Contacts += pool.Size(runs.Contacts)
	n.Bones += pool.Size(runs.Bones)
	n.Springs += pool.Size(runs.Springs)
	n.Forcings += pool.Size(runs.Forcings)
	n.Components += pool.Size(runs.Components)
	n.LocalShapes += pool.Size(runs.LocalShapes)
	n.Shapes += pool.Size(runs.Shapes)
}

// reserve makes sure that one run of each of these lengths can be taken.
func (m *Memory) reserve(n Needs) error {
	if len(m.Shapes.Items) == 0 {
		if err := m.Shapes.Fit(len(solve.NullShapes)); err != nil {
			return memoryError(err)
		}
		m.addNullShapes()
	}
	return memoryError(cmp.Or(m.Nodes.Reserve(n.Nodes), m.Poses.Reserve(n.Nodes), m.coverNodes(n.Axes, len(m.Nodes.Items)+pool.Size(n.Nodes)),
		m.Points.Reserve(n.Points), m.Contacts.Reserve(n.Contacts), m.Bones.Reserve(n.Bones), m.Springs.Reserve(n.Springs), m.Forcings.Reserve(n.Forcings),
		m.Components.Reserve(n.Components), m.LocalShapes.Reserve(n.LocalShapes), m.Shapes.Reserve(n.Shapes)))
}

// Fit makes sure that, after clear, runs that add up to total can be taken.
func (m *Memory) Fit(total Needs, characters int) error {
	return cmp.Or(m.fitCharacters(characters), memoryError(cmp.Or(m.Nodes.Fit(total.Nodes), m.Poses.Fit(total.Nodes),
		m.coverNodes(total.Axes, total.Nodes), m.Points.Fit(total.Points), m.Contacts.Fit(total.Contacts), m.Bones.Fit(total.Bones), m.Springs.Fit(total.Springs),
		m.Forcings.Fit(total.Forcings), m.Components.Fit(total.Components), m.LocalShapes.Fit(total.LocalShapes),
		m.Shapes.Fit(total.Shapes+len(solve.NullShapes)))))
}

func (m *Memory) coverNodes(wanted bool, nodes int) error {
	if !wanted {
		return nil
	}
	return m.Axes.Cover(nodes)
}

func (m *Memory) fitCharacters(count int) (err error) {
	if count > cap(m.Characters) {
		m.Characters, err = arena.Grow(m.Store, "characters", m.Characters, count)
	}
	return memoryError(err)
}

func (m *Memory) addNullShapes() {
	m.Shapes.Take(len(solve.NullShapes))
	copy(m.Shapes.Items, solve.NullShapes[:])
}

// clear forgets every character, and keeps the memory.
func (m *Memory) clear() {
	m.Characters = m.Characters[:0]
	m.Nodes.Clear()
	m.Poses.Clear()
	m.Points.Clear()
	m.Contacts.Clear()
	m.Bones.Clear()
	m.Springs.Clear()
	m.Forcings.Clear()
	m.Components.Clear()
	m.LocalShapes.Clear()
	m.Shapes.Clear()
	m.addNullShapes()
}

// Tables returns the records as the solver takes them, until any pool grows.
func (m *Memory) Tables() solve.Tables {
	return solve.Tables{
		Nodes: m.Nodes.Items, Axes: m.Axes.Items, Points: m.Points.Items, Bones: m.Bones.Items,
		Forcings: m.Forcings.Items, LocalShapes: m.LocalShapes.Items, Shapes: m.Shapes.Items,
	}
}

// memoryError describes a failure to grow.
func memoryError(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("bones: no memory (%v): %w", err, valid.ErrLimit)
}

// Resize returns a slice of n values with unspecified contents, in the memory of s if it fits.
func Resize[T any](s []T, n int) []T {
	if n > cap(s) {
		return make([]T, n)
	}
	return s[:n]
}
