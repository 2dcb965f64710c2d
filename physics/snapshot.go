package physics

type snapshotState struct{}
