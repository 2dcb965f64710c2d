// Package bones swings the hair, skirts and tails of crowds of characters, with VRM spring bones and with a model based
// on Dynamic Bone.
//
// A Rig is a skeleton and its chains, built from a RigDef or read by package vrm. A System holds characters of any rigs.
// Each frame, give it their placements and poses, call Step, and read the result:
//
//	system.Place(character, placement)
//	system.SetPose(character, 0, pose)
//	system.Step(dt)
//	system.WorldMatrices(character, matrices)
//
// Cloths link chains into skirts and capes, and System.Collide keeps chains out of a world.
//
// Warm calls allocate nothing. Results have the same bits on every machine and with any number of workers. Misuse is an
// error that changes nothing. Units are metres, seconds and radians, and a zero Quat is no rotation.
package bones
