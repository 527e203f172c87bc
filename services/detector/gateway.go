package detector

import (
	"context"
	"net/http"

	"github.com/grpc-ecosystem/grpc-gateway/v2/runtime"
	"google.golang.org/grpc"
	"google.golang.org/grpc/health/grpc_health_v1"

	"github.com/inktrace/inktrace/internal/serving"
	"github.com/inktrace/inktrace/internal/wire"
	gateway "github.com/inktrace/inktrace/services/detector/internal/gateway/v1"
	"github.com/inktrace/inktrace/services/detector/internal/web"
)

// NewGateway serves the detector at conn as JSON, with its health at /healthz and its web page at /.
// It is a real client of the gRPC server, so both pass the same checks.
func NewGateway(ctx context.Context, conn *grpc.ClientConn) (http.Handler, error) {
	mux := runtime.NewServeMux(
		// Unknown fields are refused: a misspelt fpr must not fall back to the default.
		runtime.WithMarshalerOption(runtime.MIMEWildcard, &runtime.JSONPb{MarshalOptions: wire.JSON}),
		runtime.WithHealthzEndpoint(grpc_health_v1.NewHealthClient(conn)),
		runtime.WithErrorHandler(func(_ context.Context, _ *runtime.ServeMux, _ runtime.Marshaler, w http.ResponseWriter, _ *http.Request, err error) {
			serving.WriteError(w, err)
		}),
		runtime.WithDisablePathLengthFallback(), // so that a body that curl calls a form is still read as JSON
	)
	site := http.NewServeMux()
	site.Handle("/v1/", mux)
	site.Handle("/healthz", mux)
	site.Handle("/", web.Handler())
	return site, gateway.RegisterDetectorServiceHandler(ctx, mux, conn)
}
