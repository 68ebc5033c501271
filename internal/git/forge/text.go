package forge

// cut returns valid UTF-8 of at most limit characters, which is what the forges count.
func cut(text string, limit int) string {
	runes := []rune(text)
	if len(runes) > limit {
		runes = append(runes[:limit-1], '…')
	}
	return string(runes)
}
