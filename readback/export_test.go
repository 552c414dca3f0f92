package readback

// Unseal gives the JSON inside a saved turn.
func (g *Gate) Unseal(viewer Viewer, saved []byte) ([]byte, error) {
	return g.sealer.Open(viewer, saved)
}
