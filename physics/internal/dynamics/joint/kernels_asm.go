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

//go:noescape
func flattenAsm(c *call)

//go:noescape
func loadAxesAsm(c *call)

//go:noescape
func spanAxesAsm(c *call)

//go:noescape
func spanTransmissionAsm(c *call)

//go:noescape
func trackAsm(c *call)

//go:noescape
func reduceAxesAsm(c *call)

//go:noescape
func solveAxesAsm(c *call)
