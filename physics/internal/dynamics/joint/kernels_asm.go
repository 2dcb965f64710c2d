//go:build (amd64 || arm64) && !purego

package joint

//go:noescape
func loadAsm(c *call)

//go:noescape
func updateArmsAsm(c *call)

//go:noescape
func measureAsm(c *call)

//go:noescape
func reduceAsm(c *call)

//go:noescape
func solvePointsAsm(c *call)

//go:noescape
func solveRowsAsm(c *call)
