package physics

import (
	"strings"

	"github.com/slate/slate/internal/enum"
)

// String returns the constant's name, without what they all begin with.
func (k Kind) String() string { return enum.Name("Kind", k, "Dynamic", "Static", "Kinematic") }

// String is as for Kind.
func (k ShapeKind) String() string {
	return enum.Name("ShapeKind", k, "", "Sphere", "Capsule", "Box", "Hull", "Mesh", "HeightField", "Cylinder", "TaperedCapsule")
}

// String is as for Kind.
func (c Combine) String() string {
	return enum.Name("Combine", c, "Default", "GeometricMean", "Average", "Min", "Multiply", "Max")
}

// String is as for Kind.
func (k EventKind) String() string {
	return enum.Name("EventKind", k, "", "ContactBegin", "ContactEnd", "Hit", "SensorBegin", "SensorEnd", "Sleep", "Wake", "JointBreak", "OutOfBounds")
}

// String is as for Kind.
func (k JointKind) String() string {
	return enum.Name("JointKind", k, "Ball", "Hinge", "Slider", "Distance", "Weld", "SixAxis", "Gear", "Rack", "Pulley")
}

// String returns the name, such as "AlongX".
func (f Freedom) String() string {
	return enum.Name("Freedom", f, "AlongX", "AlongY", "AlongZ", "AboutX", "AboutY", "AboutZ")
}

// String is as for Kind.
func (k LineKind) String() string {
	return enum.Name("LineKind", k, "Awake", "Asleep", "Static", "Kinematic", "Sensor", "Contact", "Joint")
}

// String returns the axes, as in "X|RotY", or "None".
func (l Lock) String() string {
	if l == 0 || l >= 2*LockRotZ {
		return enum.Name("Lock", l, "None")
	}
	var axes []string
	for bit, name := range [...]string{"X", "Y", "Z", "RotX", "RotY", "RotZ"} {
		if l>>bit&1 != 0 {
			axes = append(axes, name)
		}
	}
	return strings.Join(axes, "|")
}
