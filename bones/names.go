package bones

import "github.com/slate/slate/internal/enum"

// String returns the constant's name.
func (s Shape) String() string {
	return enum.Name("Shape", s, "Sphere", "Capsule", "Plane", "TaperedCapsule", "Box")
}

// String returns the constant's name, without what they all begin with.
func (a Axis) String() string { return enum.Name("Axis", a, "None", "X", "Y", "Z") }

// String is as for Axis.
func (k LimitKind) String() string {
	return enum.Name("LimitKind", k, "None", "Cone", "Hinge", "Spherical")
}

// String is as for Axis.
func (m UpdateMode) String() string {
	return enum.Name("UpdateMode", m, "Fixed", "Frame", "Normal", "Unscaled", "Physics")
}
