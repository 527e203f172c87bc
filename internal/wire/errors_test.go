package wire

import (
	"fmt"
	"testing"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	inktracev1 "github.com/inktrace/inktrace/gen/go/inktrace/v1"
)

func TestEveryReasonSurvivesWrapping(t *testing.T) {
	for number := range inktracev1.ErrorReason_name {
		if reason := Reason(number); reason != inktracev1.ErrorReason_ERROR_REASON_UNSPECIFIED {
			err := fmt.Errorf("outer: %w", Errorf(reason, "inner %d", 1))
			if ReasonOf(err) != reason || status.Code(err) == codes.Unknown || Message(err) != "outer: inner 1" {
				t.Errorf("%v came back as %v, saying %q", reason, ReasonOf(err), Message(err))
			}
		}
	}
}
