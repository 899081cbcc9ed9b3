package input

import "github.com/planboard-dev/planboard/internal/fault"

// Within returns a check that a field's number is from least to most.
func Within[N int | int64 | float64](field string, least, most N) func(N) (N, error) {
	return func(n N) (N, error) {
		if n >= least && n <= most {
			return n, nil
		}
		return n, fault.Invalid(field, "invalid_value", "must be a number from %d to %d", int64(least), int64(most))
	}
}

const maxWaitS = 300

// CheckWait accepts the wait_s of a claim, a review or an inbox.
func CheckWait(seconds float64) error {
	_, err := Within[float64]("wait_s", 0, maxWaitS)(seconds)
	return err
}
