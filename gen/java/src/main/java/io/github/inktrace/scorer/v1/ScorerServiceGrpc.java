package io.github.inktrace.scorer.v1;

import static io.grpc.MethodDescriptor.generateFullMethodName;

/**
 * <pre>
 * Runs a causal language model over texts. Failures carry an inktrace.v1.ErrorReason.
 * </pre>
 */
@io.grpc.stub.annotations.GrpcGenerated
public final class ScorerServiceGrpc {

  private ScorerServiceGrpc() {}

  public static final java.lang.String SERVICE_NAME = "inktrace.scorer.v1.ScorerService";

  // Static method descriptors that strictly reflect the proto.
  private static volatile io.grpc.MethodDescriptor<io.github.inktrace.scorer.v1.TokenLogprobsRequest,
      io.github.inktrace.scorer.v1.TokenLogprobsResponse> getTokenLogprobsMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "TokenLogprobs",
      requestType = io.github.inktrace.scorer.v1.TokenLogprobsRequest.class,
      responseType = io.github.inktrace.scorer.v1.TokenLogprobsResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.SERVER_STREAMING)
  public static io.grpc.MethodDescriptor<io.github.inktrace.scorer.v1.TokenLogprobsRequest,
      io.github.inktrace.scorer.v1.TokenLogprobsResponse> getTokenLogprobsMethod() {
    io.grpc.MethodDescriptor<io.github.inktrace.scorer.v1.TokenLogprobsRequest, io.github.inktrace.scorer.v1.TokenLogprobsResponse> getTokenLogprobsMethod;
    if ((getTokenLogprobsMethod = ScorerServiceGrpc.getTokenLogprobsMethod) == null) {
      synchronized (ScorerServiceGrpc.class) {
        if ((getTokenLogprobsMethod = ScorerServiceGrpc.getTokenLogprobsMethod) == null) {
          ScorerServiceGrpc.getTokenLogprobsMethod = getTokenLogprobsMethod =
              io.grpc.MethodDescriptor.<io.github.inktrace.scorer.v1.TokenLogprobsRequest, io.github.inktrace.scorer.v1.TokenLogprobsResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.SERVER_STREAMING)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "TokenLogprobs"))
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  io.github.inktrace.scorer.v1.TokenLogprobsRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  io.github.inktrace.scorer.v1.TokenLogprobsResponse.getDefaultInstance()))
              .setSchemaDescriptor(new ScorerServiceMethodDescriptorSupplier("TokenLogprobs"))
              .build();
        }
      }
    }
    return getTokenLogprobsMethod;
  }

  private static volatile io.grpc.MethodDescriptor<io.github.inktrace.scorer.v1.GetInfoRequest,
      io.github.inktrace.scorer.v1.GetInfoResponse> getGetInfoMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "GetInfo",
      requestType = io.github.inktrace.scorer.v1.GetInfoRequest.class,
      responseType = io.github.inktrace.scorer.v1.GetInfoResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<io.github.inktrace.scorer.v1.GetInfoRequest,
      io.github.inktrace.scorer.v1.GetInfoResponse> getGetInfoMethod() {
    io.grpc.MethodDescriptor<io.github.inktrace.scorer.v1.GetInfoRequest, io.github.inktrace.scorer.v1.GetInfoResponse> getGetInfoMethod;
    if ((getGetInfoMethod = ScorerServiceGrpc.getGetInfoMethod) == null) {
      synchronized (ScorerServiceGrpc.class) {
        if ((getGetInfoMethod = ScorerServiceGrpc.getGetInfoMethod) == null) {
          ScorerServiceGrpc.getGetInfoMethod = getGetInfoMethod =
              io.grpc.MethodDescriptor.<io.github.inktrace.scorer.v1.GetInfoRequest, io.github.inktrace.scorer.v1.GetInfoResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "GetInfo"))
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  io.github.inktrace.scorer.v1.GetInfoRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  io.github.inktrace.scorer.v1.GetInfoResponse.getDefaultInstance()))
              .setSchemaDescriptor(new ScorerServiceMethodDescriptorSupplier("GetInfo"))
              .build();
        }
      }
    }
    return getGetInfoMethod;
  }

  private static volatile io.grpc.MethodDescriptor<io.github.inktrace.scorer.v1.GetTelemetryRequest,
      io.github.inktrace.scorer.v1.GetTelemetryResponse> getGetTelemetryMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "GetTelemetry",
      requestType = io.github.inktrace.scorer.v1.GetTelemetryRequest.class,
      responseType = io.github.inktrace.scorer.v1.GetTelemetryResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<io.github.inktrace.scorer.v1.GetTelemetryRequest,
      io.github.inktrace.scorer.v1.GetTelemetryResponse> getGetTelemetryMethod() {
    io.grpc.MethodDescriptor<io.github.inktrace.scorer.v1.GetTelemetryRequest, io.github.inktrace.scorer.v1.GetTelemetryResponse> getGetTelemetryMethod;
    if ((getGetTelemetryMethod = ScorerServiceGrpc.getGetTelemetryMethod) == null) {
      synchronized (ScorerServiceGrpc.class) {
        if ((getGetTelemetryMethod = ScorerServiceGrpc.getGetTelemetryMethod) == null) {
          ScorerServiceGrpc.getGetTelemetryMethod = getGetTelemetryMethod =
              io.grpc.MethodDescriptor.<io.github.inktrace.scorer.v1.GetTelemetryRequest, io.github.inktrace.scorer.v1.GetTelemetryResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "GetTelemetry"))
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  io.github.inktrace.scorer.v1.GetTelemetryRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  io.github.inktrace.scorer.v1.GetTelemetryResponse.getDefaultInstance()))
              .setSchemaDescriptor(new ScorerServiceMethodDescriptorSupplier("GetTelemetry"))
              .build();
        }
      }
    }
    return getGetTelemetryMethod;
  }

  /**
   * Creates a new async stub that supports all call types for the service
   */
  public static ScorerServiceStub newStub(io.grpc.Channel channel) {
    io.grpc.stub.AbstractStub.StubFactory<ScorerServiceStub> factory =
      new io.grpc.stub.AbstractStub.StubFactory<ScorerServiceStub>() {
        @java.lang.Override
        public ScorerServiceStub newStub(io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
          return new ScorerServiceStub(channel, callOptions);
        }
      };
    return ScorerServiceStub.newStub(factory, channel);
  }

  /**
   * Creates a new blocking-style stub that supports all types of calls on the service
   */
  public static ScorerServiceBlockingV2Stub newBlockingV2Stub(
      io.grpc.Channel channel) {
    io.grpc.stub.AbstractStub.StubFactory<ScorerServiceBlockingV2Stub> factory =
      new io.grpc.stub.AbstractStub.StubFactory<ScorerServiceBlockingV2Stub>() {
        @java.lang.Override
        public ScorerServiceBlockingV2Stub newStub(io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
          return new ScorerServiceBlockingV2Stub(channel, callOptions);
        }
      };
    return ScorerServiceBlockingV2Stub.newStub(factory, channel);
  }

  /**
   * Creates a new blocking-style stub that supports unary and streaming output calls on the service
   */
  public static ScorerServiceBlockingStub newBlockingStub(
      io.grpc.Channel channel) {
    io.grpc.stub.AbstractStub.StubFactory<ScorerServiceBlockingStub> factory =
      new io.grpc.stub.AbstractStub.StubFactory<ScorerServiceBlockingStub>() {
        @java.lang.Override
        public ScorerServiceBlockingStub newStub(io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
          return new ScorerServiceBlockingStub(channel, callOptions);
        }
      };
    return ScorerServiceBlockingStub.newStub(factory, channel);
  }

  /**
   * Creates a new ListenableFuture-style stub that supports unary calls on the service
   */
  public static ScorerServiceFutureStub newFutureStub(
      io.grpc.Channel channel) {
    io.grpc.stub.AbstractStub.StubFactory<ScorerServiceFutureStub> factory =
      new io.grpc.stub.AbstractStub.StubFactory<ScorerServiceFutureStub>() {
        @java.lang.Override
        public ScorerServiceFutureStub newStub(io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
          return new ScorerServiceFutureStub(channel, callOptions);
        }
      };
    return ScorerServiceFutureStub.newStub(factory, channel);
  }

  /**
   * <pre>
   * Runs a causal language model over texts. Failures carry an inktrace.v1.ErrorReason.
   * </pre>
   */
  public interface AsyncService {

    /**
     * <pre>
     * Scores a text exactly as given, to its end. A text longer than the window
     * is scored in overlapping windows, and each token is reported once.
     * The answer comes in parts of bounded size. Merge them as protobuf messages,
     * which appends their arrays, to get the whole.
     * </pre>
     */
    default void tokenLogprobs(io.github.inktrace.scorer.v1.TokenLogprobsRequest request,
        io.grpc.stub.StreamObserver<io.github.inktrace.scorer.v1.TokenLogprobsResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getTokenLogprobsMethod(), responseObserver);
    }

    /**
     * <pre>
     * Describes the model and how it is run.
     * </pre>
     */
    default void getInfo(io.github.inktrace.scorer.v1.GetInfoRequest request,
        io.grpc.stub.StreamObserver<io.github.inktrace.scorer.v1.GetInfoResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getGetInfoMethod(), responseObserver);
    }

    /**
     * <pre>
     * Reads the state of the GPU, through NVML.
     * </pre>
     */
    default void getTelemetry(io.github.inktrace.scorer.v1.GetTelemetryRequest request,
        io.grpc.stub.StreamObserver<io.github.inktrace.scorer.v1.GetTelemetryResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getGetTelemetryMethod(), responseObserver);
    }
  }

  /**
   * Base class for the server implementation of the service ScorerService.
   * <pre>
   * Runs a causal language model over texts. Failures carry an inktrace.v1.ErrorReason.
   * </pre>
   */
  public static abstract class ScorerServiceImplBase
      implements io.grpc.BindableService, AsyncService {

    @java.lang.Override public final io.grpc.ServerServiceDefinition bindService() {
      return ScorerServiceGrpc.bindService(this);
    }
  }

  /**
   * A stub to allow clients to do asynchronous rpc calls to service ScorerService.
   * <pre>
   * Runs a causal language model over texts. Failures carry an inktrace.v1.ErrorReason.
   * </pre>
   */
  public static final class ScorerServiceStub
      extends io.grpc.stub.AbstractAsyncStub<ScorerServiceStub> {
    private ScorerServiceStub(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      super(channel, callOptions);
    }

    @java.lang.Override
    protected ScorerServiceStub build(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      return new ScorerServiceStub(channel, callOptions);
    }

    /**
     * <pre>
     * Scores a text exactly as given, to its end. A text longer than the window
     * is scored in overlapping windows, and each token is reported once.
     * The answer comes in parts of bounded size. Merge them as protobuf messages,
     * which appends their arrays, to get the whole.
     * </pre>
     */
    public void tokenLogprobs(io.github.inktrace.scorer.v1.TokenLogprobsRequest request,
        io.grpc.stub.StreamObserver<io.github.inktrace.scorer.v1.TokenLogprobsResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncServerStreamingCall(
          getChannel().newCall(getTokenLogprobsMethod(), getCallOptions()), request, responseObserver);
    }

    /**
     * <pre>
     * Describes the model and how it is run.
     * </pre>
     */
    public void getInfo(io.github.inktrace.scorer.v1.GetInfoRequest request,
        io.grpc.stub.StreamObserver<io.github.inktrace.scorer.v1.GetInfoResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getGetInfoMethod(), getCallOptions()), request, responseObserver);
    }

    /**
     * <pre>
     * Reads the state of the GPU, through NVML.
     * </pre>
     */
    public void getTelemetry(io.github.inktrace.scorer.v1.GetTelemetryRequest request,
        io.grpc.stub.StreamObserver<io.github.inktrace.scorer.v1.GetTelemetryResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getGetTelemetryMethod(), getCallOptions()), request, responseObserver);
    }
  }

  /**
   * A stub to allow clients to do synchronous rpc calls to service ScorerService.
   * <pre>
   * Runs a causal language model over texts. Failures carry an inktrace.v1.ErrorReason.
   * </pre>
   */
  public static final class ScorerServiceBlockingV2Stub
      extends io.grpc.stub.AbstractBlockingStub<ScorerServiceBlockingV2Stub> {
    private ScorerServiceBlockingV2Stub(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      super(channel, callOptions);
    }

    @java.lang.Override
    protected ScorerServiceBlockingV2Stub build(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      return new ScorerServiceBlockingV2Stub(channel, callOptions);
    }

    /**
     * <pre>
     * Scores a text exactly as given, to its end. A text longer than the window
     * is scored in overlapping windows, and each token is reported once.
     * The answer comes in parts of bounded size. Merge them as protobuf messages,
     * which appends their arrays, to get the whole.
     * </pre>
     */
    @io.grpc.ExperimentalApi("https://github.com/grpc/grpc-java/issues/10918")
    public io.grpc.stub.BlockingClientCall<?, io.github.inktrace.scorer.v1.TokenLogprobsResponse>
        tokenLogprobs(io.github.inktrace.scorer.v1.TokenLogprobsRequest request) {
      return io.grpc.stub.ClientCalls.blockingV2ServerStreamingCall(
          getChannel(), getTokenLogprobsMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Describes the model and how it is run.
     * </pre>
     */
    public io.github.inktrace.scorer.v1.GetInfoResponse getInfo(io.github.inktrace.scorer.v1.GetInfoRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getGetInfoMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Reads the state of the GPU, through NVML.
     * </pre>
     */
    public io.github.inktrace.scorer.v1.GetTelemetryResponse getTelemetry(io.github.inktrace.scorer.v1.GetTelemetryRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getGetTelemetryMethod(), getCallOptions(), request);
    }
  }

  /**
   * A stub to allow clients to do limited synchronous rpc calls to service ScorerService.
   * <pre>
   * Runs a causal language model over texts. Failures carry an inktrace.v1.ErrorReason.
   * </pre>
   */
  public static final class ScorerServiceBlockingStub
      extends io.grpc.stub.AbstractBlockingStub<ScorerServiceBlockingStub> {
    private ScorerServiceBlockingStub(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      super(channel, callOptions);
    }

    @java.lang.Override
    protected ScorerServiceBlockingStub build(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      return new ScorerServiceBlockingStub(channel, callOptions);
    }

    /**
     * <pre>
     * Scores a text exactly as given, to its end. A text longer than the window
     * is scored in overlapping windows, and each token is reported once.
     * The answer comes in parts of bounded size. Merge them as protobuf messages,
     * which appends their arrays, to get the whole.
     * </pre>
     */
    public java.util.Iterator<io.github.inktrace.scorer.v1.TokenLogprobsResponse> tokenLogprobs(
        io.github.inktrace.scorer.v1.TokenLogprobsRequest request) {
      return io.grpc.stub.ClientCalls.blockingServerStreamingCall(
          getChannel(), getTokenLogprobsMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Describes the model and how it is run.
     * </pre>
     */
    public io.github.inktrace.scorer.v1.GetInfoResponse getInfo(io.github.inktrace.scorer.v1.GetInfoRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getGetInfoMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Reads the state of the GPU, through NVML.
     * </pre>
     */
    public io.github.inktrace.scorer.v1.GetTelemetryResponse getTelemetry(io.github.inktrace.scorer.v1.GetTelemetryRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getGetTelemetryMethod(), getCallOptions(), request);
    }
  }

  /**
   * A stub to allow clients to do ListenableFuture-style rpc calls to service ScorerService.
   * <pre>
   * Runs a causal language model over texts. Failures carry an inktrace.v1.ErrorReason.
   * </pre>
   */
  public static final class ScorerServiceFutureStub
      extends io.grpc.stub.AbstractFutureStub<ScorerServiceFutureStub> {
    private ScorerServiceFutureStub(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      super(channel, callOptions);
    }

    @java.lang.Override
    protected ScorerServiceFutureStub build(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      return new ScorerServiceFutureStub(channel, callOptions);
    }

    /**
     * <pre>
     * Describes the model and how it is run.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<io.github.inktrace.scorer.v1.GetInfoResponse> getInfo(
        io.github.inktrace.scorer.v1.GetInfoRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getGetInfoMethod(), getCallOptions()), request);
    }

    /**
     * <pre>
     * Reads the state of the GPU, through NVML.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<io.github.inktrace.scorer.v1.GetTelemetryResponse> getTelemetry(
        io.github.inktrace.scorer.v1.GetTelemetryRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getGetTelemetryMethod(), getCallOptions()), request);
    }
  }

  private static final int METHODID_TOKEN_LOGPROBS = 0;
  private static final int METHODID_GET_INFO = 1;
  private static final int METHODID_GET_TELEMETRY = 2;

  private static final class MethodHandlers<Req, Resp> implements
      io.grpc.stub.ServerCalls.UnaryMethod<Req, Resp>,
      io.grpc.stub.ServerCalls.ServerStreamingMethod<Req, Resp>,
      io.grpc.stub.ServerCalls.ClientStreamingMethod<Req, Resp>,
      io.grpc.stub.ServerCalls.BidiStreamingMethod<Req, Resp> {
    private final AsyncService serviceImpl;
    private final int methodId;

    MethodHandlers(AsyncService serviceImpl, int methodId) {
      this.serviceImpl = serviceImpl;
      this.methodId = methodId;
    }

    @java.lang.Override
    @java.lang.SuppressWarnings("unchecked")
    public void invoke(Req request, io.grpc.stub.StreamObserver<Resp> responseObserver) {
      switch (methodId) {
        case METHODID_TOKEN_LOGPROBS:
          serviceImpl.tokenLogprobs((io.github.inktrace.scorer.v1.TokenLogprobsRequest) request,
              (io.grpc.stub.StreamObserver<io.github.inktrace.scorer.v1.TokenLogprobsResponse>) responseObserver);
          break;
        case METHODID_GET_INFO:
          serviceImpl.getInfo((io.github.inktrace.scorer.v1.GetInfoRequest) request,
              (io.grpc.stub.StreamObserver<io.github.inktrace.scorer.v1.GetInfoResponse>) responseObserver);
          break;
        case METHODID_GET_TELEMETRY:
          serviceImpl.getTelemetry((io.github.inktrace.scorer.v1.GetTelemetryRequest) request,
              (io.grpc.stub.StreamObserver<io.github.inktrace.scorer.v1.GetTelemetryResponse>) responseObserver);
          break;
        default:
          throw new AssertionError();
      }
    }

    @java.lang.Override
    @java.lang.SuppressWarnings("unchecked")
    public io.grpc.stub.StreamObserver<Req> invoke(
        io.grpc.stub.StreamObserver<Resp> responseObserver) {
      switch (methodId) {
        default:
          throw new AssertionError();
      }
    }
  }

  public static final io.grpc.ServerServiceDefinition bindService(AsyncService service) {
    return io.grpc.ServerServiceDefinition.builder(getServiceDescriptor())
        .addMethod(
          getTokenLogprobsMethod(),
          io.grpc.stub.ServerCalls.asyncServerStreamingCall(
            new MethodHandlers<
              io.github.inktrace.scorer.v1.TokenLogprobsRequest,
              io.github.inktrace.scorer.v1.TokenLogprobsResponse>(
                service, METHODID_TOKEN_LOGPROBS)))
        .addMethod(
          getGetInfoMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              io.github.inktrace.scorer.v1.GetInfoRequest,
              io.github.inktrace.scorer.v1.GetInfoResponse>(
                service, METHODID_GET_INFO)))
        .addMethod(
          getGetTelemetryMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              io.github.inktrace.scorer.v1.GetTelemetryRequest,
              io.github.inktrace.scorer.v1.GetTelemetryResponse>(
                service, METHODID_GET_TELEMETRY)))
        .build();
  }

  private static abstract class ScorerServiceBaseDescriptorSupplier
      implements io.grpc.protobuf.ProtoFileDescriptorSupplier, io.grpc.protobuf.ProtoServiceDescriptorSupplier {
    ScorerServiceBaseDescriptorSupplier() {}

    @java.lang.Override
    public com.google.protobuf.Descriptors.FileDescriptor getFileDescriptor() {
      return io.github.inktrace.scorer.v1.Scorer.getDescriptor();
    }

    @java.lang.Override
    public com.google.protobuf.Descriptors.ServiceDescriptor getServiceDescriptor() {
      return getFileDescriptor().findServiceByName("ScorerService");
    }
  }

  private static final class ScorerServiceFileDescriptorSupplier
      extends ScorerServiceBaseDescriptorSupplier {
    ScorerServiceFileDescriptorSupplier() {}
  }

  private static final class ScorerServiceMethodDescriptorSupplier
      extends ScorerServiceBaseDescriptorSupplier
      implements io.grpc.protobuf.ProtoMethodDescriptorSupplier {
    private final java.lang.String methodName;

    ScorerServiceMethodDescriptorSupplier(java.lang.String methodName) {
      this.methodName = methodName;
    }

    @java.lang.Override
    public com.google.protobuf.Descriptors.MethodDescriptor getMethodDescriptor() {
      return getServiceDescriptor().findMethodByName(methodName);
    }
  }

  private static volatile io.grpc.ServiceDescriptor serviceDescriptor;

  public static io.grpc.ServiceDescriptor getServiceDescriptor() {
    io.grpc.ServiceDescriptor result = serviceDescriptor;
    if (result == null) {
      synchronized (ScorerServiceGrpc.class) {
        result = serviceDescriptor;
        if (result == null) {
          serviceDescriptor = result = io.grpc.ServiceDescriptor.newBuilder(SERVICE_NAME)
              .setSchemaDescriptor(new ScorerServiceFileDescriptorSupplier())
              .addMethod(getTokenLogprobsMethod())
              .addMethod(getGetInfoMethod())
              .addMethod(getGetTelemetryMethod())
              .build();
        }
      }
    }
    return result;
  }
}
