package method

func mean[T float32 | float64 | uint32](values []T) float64 {
	return meanOf(values, func(value T) float64 { return float64(value) })
}

func meanOf[T any](values []T, f func(T) float64) (sum float64) {
	for _, value := range values {
		sum += f(value)
	}
	return sum / float64(len(values))
}

// variance is the population's. It is exactly 0 if all values are equal.
func variance(values []float64) float64 {
	centre := values[0] + meanOf(values, func(value float64) float64 { return value - values[0] })
	return meanOf(values, func(value float64) float64 { return (value - centre) * (value - centre) })
}
