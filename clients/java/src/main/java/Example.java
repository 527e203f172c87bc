// Usage: INKTRACE_API_KEY=KEY java Example HOST:PORT TEXT
import com.google.protobuf.ByteString;
import com.google.rpc.ErrorInfo;
import io.github.inktrace.detector.v1.DetectRequest;
import io.github.inktrace.detector.v1.DetectorServiceGrpc;
import io.grpc.ManagedChannelBuilder;
import io.grpc.Metadata;
import io.grpc.StatusRuntimeException;
import io.grpc.protobuf.StatusProto;
import io.grpc.stub.MetadataUtils;
import java.util.concurrent.TimeUnit;

public class Example {
  public static void main(String[] args) throws Exception {
    var key = new Metadata();
    key.put(Metadata.Key.of("authorization", Metadata.ASCII_STRING_MARSHALLER), "Bearer " + System.getenv("INKTRACE_API_KEY"));
    var channel = ManagedChannelBuilder.forTarget(args[0]).usePlaintext().intercept(MetadataUtils.newAttachHeadersInterceptor(key)).build();
    var detector = DetectorServiceGrpc.newBlockingStub(channel).withDeadlineAfter(60, TimeUnit.SECONDS);
    try {
      for (var span : detector.detect(DetectRequest.newBuilder().setText(args[1]).build()).getSpansList()) {
        // Offsets count UTF-8 bytes.
        System.out.println(span.getVerdict() + " " + ByteString.copyFromUtf8(args[1]).substring(span.getStart(), span.getEnd()).toStringUtf8());
      }
    } catch (StatusRuntimeException error) {
      var status = StatusProto.fromThrowable(error);
      System.err.println(status.getDetailsCount() > 0 ? status.getDetails(0).unpack(ErrorInfo.class).getReason() : error);
      System.exit(1);
    }
  }
}
