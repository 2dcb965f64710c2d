package contact

import (
	"unsafe"

	"github.com/slate/slate/physics/internal/dynamics/body"
)

// Offsets in package body's types, which go_asm.h carries to the kernels only as constants.
const (
	StateSize    = unsafe.Sizeof(body.State{})
	StateCenter  = unsafe.Offsetof(body.State{}.Center)
	StateRot     = unsafe.Offsetof(body.State{}.Rot)
	StateVel     = unsafe.Offsetof(body.State{}.Vel)
	StateInvMass = unsafe.Offsetof(body.State{}.InvMass)
	StateInertia = unsafe.Offsetof(body.State{}.Inertia)

	MotionSize  = unsafe.Sizeof(body.Motion{})
	MotionVel   = unsafe.Offsetof(body.Motion{}.Vel)
	MotionDelta = unsafe.Offsetof(body.Motion{}.Delta)

	LanesSize  = unsafe.Sizeof(body.Lanes{})
	LanesItem  = unsafe.Offsetof(body.Lanes{}.Item)
	LanesPair  = unsafe.Offsetof(body.Lanes{}.Pair)
	LanesBodyA = unsafe.Offsetof(body.Lanes{}.BodyA)
	LanesBodyB = unsafe.Offsetof(body.Lanes{}.BodyB)
	LanesRowA  = unsafe.Offsetof(body.Lanes{}.RowA)
	LanesRowB  = unsafe.Offsetof(body.Lanes{}.RowB)
)
