package io.github.inktrace.detector.v1;

import static io.grpc.MethodDescriptor.generateFullMethodName;

/**
 * <pre>
 * Tells whether texts were written by an LLM. Failures carry an inktrace.v1.ErrorReason.
 * </pre>
 */
@io.grpc.stub.annotations.GrpcGenerated
public final class DetectorServiceGrpc {

  private DetectorServiceGrpc() {}

  public static final java.lang.String SERVICE_NAME = "inktrace.detector.v1.DetectorService";

  // Static method descriptors that strictly reflect the proto.
  private static volatile io.grpc.MethodDescriptor<io.github.inktrace.detector.v1.DetectRequest,
      io.github.inktrace.detector.v1.DetectResponse> getDetectMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "Detect",
      requestType = io.github.inktrace.detector.v1.DetectRequest.class,
      responseType = io.github.inktrace.detector.v1.DetectResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<io.github.inktrace.detector.v1.DetectRequest,
      io.github.inktrace.detector.v1.DetectResponse> getDetectMethod() {
    io.grpc.MethodDescriptor<io.github.inktrace.detector.v1.DetectRequest, io.github.inktrace.detector.v1.DetectResponse> getDetectMethod;
    if ((getDetectMethod = DetectorServiceGrpc.getDetectMethod) == null) {
      synchronized (DetectorServiceGrpc.class) {
        if ((getDetectMethod = DetectorServiceGrpc.getDetectMethod) == null) {
          DetectorServiceGrpc.getDetectMethod = getDetectMethod =
              io.grpc.MethodDescriptor.<io.github.inktrace.detector.v1.DetectRequest, io.github.inktrace.detector.v1.DetectResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "Detect"))
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  io.github.inktrace.detector.v1.DetectRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  io.github.inktrace.detector.v1.DetectResponse.getDefaultInstance()))
              .setSchemaDescriptor(new DetectorServiceMethodDescriptorSupplier("Detect"))
              .build();
        }
      }
    }
    return getDetectMethod;
  }

  private static volatile io.grpc.MethodDescriptor<io.github.inktrace.detector.v1.DetectBatchRequest,
      io.github.inktrace.detector.v1.DetectBatchResponse> getDetectBatchMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "DetectBatch",
      requestType = io.github.inktrace.detector.v1.DetectBatchRequest.class,
      responseType = io.github.inktrace.detector.v1.DetectBatchResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<io.github.inktrace.detector.v1.DetectBatchRequest,
      io.github.inktrace.detector.v1.DetectBatchResponse> getDetectBatchMethod() {
    io.grpc.MethodDescriptor<io.github.inktrace.detector.v1.DetectBatchRequest, io.github.inktrace.detector.v1.DetectBatchResponse> getDetectBatchMethod;
    if ((getDetectBatchMethod = DetectorServiceGrpc.getDetectBatchMethod) == null) {
      synchronized (DetectorServiceGrpc.class) {
        if ((getDetectBatchMethod = DetectorServiceGrpc.getDetectBatchMethod) == null) {
          DetectorServiceGrpc.getDetectBatchMethod = getDetectBatchMethod =
              io.grpc.MethodDescriptor.<io.github.inktrace.detector.v1.DetectBatchRequest, io.github.inktrace.detector.v1.DetectBatchResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "DetectBatch"))
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  io.github.inktrace.detector.v1.DetectBatchRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  io.github.inktrace.detector.v1.DetectBatchResponse.getDefaultInstance()))
              .setSchemaDescriptor(new DetectorServiceMethodDescriptorSupplier("DetectBatch"))
              .build();
        }
      }
    }
    return getDetectBatchMethod;
  }

  private static volatile io.grpc.MethodDescriptor<io.github.inktrace.detector.v1.DetectFileRequest,
      io.github.inktrace.detector.v1.DetectFileResponse> getDetectFileMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "DetectFile",
      requestType = io.github.inktrace.detector.v1.DetectFileRequest.class,
      responseType = io.github.inktrace.detector.v1.DetectFileResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<io.github.inktrace.detector.v1.DetectFileRequest,
      io.github.inktrace.detector.v1.DetectFileResponse> getDetectFileMethod() {
    io.grpc.MethodDescriptor<io.github.inktrace.detector.v1.DetectFileRequest, io.github.inktrace.detector.v1.DetectFileResponse> getDetectFileMethod;
    if ((getDetectFileMethod = DetectorServiceGrpc.getDetectFileMethod) == null) {
      synchronized (DetectorServiceGrpc.class) {
        if ((getDetectFileMethod = DetectorServiceGrpc.getDetectFileMethod) == null) {
          DetectorServiceGrpc.getDetectFileMethod = getDetectFileMethod =
              io.grpc.MethodDescriptor.<io.github.inktrace.detector.v1.DetectFileRequest, io.github.inktrace.detector.v1.DetectFileResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "DetectFile"))
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  io.github.inktrace.detector.v1.DetectFileRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  io.github.inktrace.detector.v1.DetectFileResponse.getDefaultInstance()))
              .setSchemaDescriptor(new DetectorServiceMethodDescriptorSupplier("DetectFile"))
              .build();
        }
      }
    }
    return getDetectFileMethod;
  }

  private static volatile io.grpc.MethodDescriptor<io.github.inktrace.detector.v1.DetectStreamRequest,
      io.github.inktrace.detector.v1.DetectStreamResponse> getDetectStreamMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "DetectStream",
      requestType = io.github.inktrace.detector.v1.DetectStreamRequest.class,
      responseType = io.github.inktrace.detector.v1.DetectStreamResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.BIDI_STREAMING)
  public static io.grpc.MethodDescriptor<io.github.inktrace.detector.v1.DetectStreamRequest,
      io.github.inktrace.detector.v1.DetectStreamResponse> getDetectStreamMethod() {
    io.grpc.MethodDescriptor<io.github.inktrace.detector.v1.DetectStreamRequest, io.github.inktrace.detector.v1.DetectStreamResponse> getDetectStreamMethod;
    if ((getDetectStreamMethod = DetectorServiceGrpc.getDetectStreamMethod) == null) {
      synchronized (DetectorServiceGrpc.class) {
        if ((getDetectStreamMethod = DetectorServiceGrpc.getDetectStreamMethod) == null) {
          DetectorServiceGrpc.getDetectStreamMethod = getDetectStreamMethod =
              io.grpc.MethodDescriptor.<io.github.inktrace.detector.v1.DetectStreamRequest, io.github.inktrace.detector.v1.DetectStreamResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.BIDI_STREAMING)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "DetectStream"))
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  io.github.inktrace.detector.v1.DetectStreamRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  io.github.inktrace.detector.v1.DetectStreamResponse.getDefaultInstance()))
              .setSchemaDescriptor(new DetectorServiceMethodDescriptorSupplier("DetectStream"))
              .build();
        }
      }
    }
    return getDetectStreamMethod;
  }

  /**
   * Creates a new async stub that supports all call types for the service
   */
  public static DetectorServiceStub newStub(io.grpc.Channel channel) {
    io.grpc.stub.AbstractStub.StubFactory<DetectorServiceStub> factory =
      new io.grpc.stub.AbstractStub.StubFactory<DetectorServiceStub>() {
        @java.lang.Override
        public DetectorServiceStub newStub(io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
          return new DetectorServiceStub(channel, callOptions);
        }
      };
    return DetectorServiceStub.newStub(factory, channel);
  }

  /**
   * Creates a new blocking-style stub that supports all types of calls on the service
   */
  public static DetectorServiceBlockingV2Stub newBlockingV2Stub(
      io.grpc.Channel channel) {
    io.grpc.stub.AbstractStub.StubFactory<DetectorServiceBlockingV2Stub> factory =
      new io.grpc.stub.AbstractStub.StubFactory<DetectorServiceBlockingV2Stub>() {
        @java.lang.Override
        public DetectorServiceBlockingV2Stub newStub(io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
          return new DetectorServiceBlockingV2Stub(channel, callOptions);
        }
      };
    return DetectorServiceBlockingV2Stub.newStub(factory, channel);
  }

  /**
   * Creates a new blocking-style stub that supports unary and streaming output calls on the service
   */
  public static DetectorServiceBlockingStub newBlockingStub(
      io.grpc.Channel channel) {
    io.grpc.stub.AbstractStub.StubFactory<DetectorServiceBlockingStub> factory =
      new io.grpc.stub.AbstractStub.StubFactory<DetectorServiceBlockingStub>() {
        @java.lang.Override
        public DetectorServiceBlockingStub newStub(io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
          return new DetectorServiceBlockingStub(channel, callOptions);
        }
      };
    return DetectorServiceBlockingStub.newStub(factory, channel);
  }

  /**
   * Creates a new ListenableFuture-style stub that supports unary calls on the service
   */
  public static DetectorServiceFutureStub newFutureStub(
      io.grpc.Channel channel) {
    io.grpc.stub.AbstractStub.StubFactory<DetectorServiceFutureStub> factory =
      new io.grpc.stub.AbstractStub.StubFactory<DetectorServiceFutureStub>() {
        @java.lang.Override
        public DetectorServiceFutureStub newStub(io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
          return new DetectorServiceFutureStub(channel, callOptions);
        }
      };
    return DetectorServiceFutureStub.newStub(factory, channel);
  }

  /**
   * <pre>
   * Tells whether texts were written by an LLM. Failures carry an inktrace.v1.ErrorReason.
   * </pre>
   */
  public interface AsyncService {

    /**
     * <pre>
     * Gives a verdict on one text. A verdict is evidence, not proof.
     * </pre>
     */
    default void detect(io.github.inktrace.detector.v1.DetectRequest request,
        io.grpc.stub.StreamObserver<io.github.inktrace.detector.v1.DetectResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getDetectMethod(), responseObserver);
    }

    /**
     * <pre>
     * Gives verdicts on up to 1,000 texts. One that fails has an error in its place.
     * </pre>
     */
    default void detectBatch(io.github.inktrace.detector.v1.DetectBatchRequest request,
        io.grpc.stub.StreamObserver<io.github.inktrace.detector.v1.DetectBatchResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getDetectBatchMethod(), responseObserver);
    }

    /**
     * <pre>
     * Gives a verdict on each text in a file: plain text, Markdown, HTML, PDF, DOCX, CSV or JSON Lines.
     * Offsets are into the text that was taken from it, which the spans hold.
     * </pre>
     */
    default void detectFile(io.github.inktrace.detector.v1.DetectFileRequest request,
        io.grpc.stub.StreamObserver<io.github.inktrace.detector.v1.DetectFileResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getDetectFileMethod(), responseObserver);
    }

    /**
     * <pre>
     * Gives a result for each request, in order, for as long as they come. When the
     * server is busy it reads more slowly, so receive while you send.
     * </pre>
     */
    default io.grpc.stub.StreamObserver<io.github.inktrace.detector.v1.DetectStreamRequest> detectStream(
        io.grpc.stub.StreamObserver<io.github.inktrace.detector.v1.DetectStreamResponse> responseObserver) {
      return io.grpc.stub.ServerCalls.asyncUnimplementedStreamingCall(getDetectStreamMethod(), responseObserver);
    }
  }

  /**
   * Base class for the server implementation of the service DetectorService.
   * <pre>
   * Tells whether texts were written by an LLM. Failures carry an inktrace.v1.ErrorReason.
   * </pre>
   */
  public static abstract class DetectorServiceImplBase
      implements io.grpc.BindableService, AsyncService {

    @java.lang.Override public final io.grpc.ServerServiceDefinition bindService() {
      return DetectorServiceGrpc.bindService(this);
    }
  }

  /**
   * A stub to allow clients to do asynchronous rpc calls to service DetectorService.
   * <pre>
   * Tells whether texts were written by an LLM. Failures carry an inktrace.v1.ErrorReason.
   * </pre>
   */
  public static final class DetectorServiceStub
      extends io.grpc.stub.AbstractAsyncStub<DetectorServiceStub> {
    private DetectorServiceStub(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      super(channel, callOptions);
    }

    @java.lang.Override
    protected DetectorServiceStub build(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      return new DetectorServiceStub(channel, callOptions);
    }

    /**
     * <pre>
     * Gives a verdict on one text. A verdict is evidence, not proof.
     * </pre>
     */
    public void detect(io.github.inktrace.detector.v1.DetectRequest request,
        io.grpc.stub.StreamObserver<io.github.inktrace.detector.v1.DetectResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getDetectMethod(), getCallOptions()), request, responseObserver);
    }

    /**
     * <pre>
     * Gives verdicts on up to 1,000 texts. One that fails has an error in its place.
     * </pre>
     */
    public void detectBatch(io.github.inktrace.detector.v1.DetectBatchRequest request,
        io.grpc.stub.StreamObserver<io.github.inktrace.detector.v1.DetectBatchResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getDetectBatchMethod(), getCallOptions()), request, responseObserver);
    }

    /**
     * <pre>
     * Gives a verdict on each text in a file: plain text, Markdown, HTML, PDF, DOCX, CSV or JSON Lines.
     * Offsets are into the text that was taken from it, which the spans hold.
     * </pre>
     */
    public void detectFile(io.github.inktrace.detector.v1.DetectFileRequest request,
        io.grpc.stub.StreamObserver<io.github.inktrace.detector.v1.DetectFileResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getDetectFileMethod(), getCallOptions()), request, responseObserver);
    }

    /**
     * <pre>
     * Gives a result for each request, in order, for as long as they come. When the
     * server is busy it reads more slowly, so receive while you send.
     * </pre>
     */
    public io.grpc.stub.StreamObserver<io.github.inktrace.detector.v1.DetectStreamRequest> detectStream(
        io.grpc.stub.StreamObserver<io.github.inktrace.detector.v1.DetectStreamResponse> responseObserver) {
      return io.grpc.stub.ClientCalls.asyncBidiStreamingCall(
          getChannel().newCall(getDetectStreamMethod(), getCallOptions()), responseObserver);
    }
  }

  /**
   * A stub to allow clients to do synchronous rpc calls to service DetectorService.
   * <pre>
   * Tells whether texts were written by an LLM. Failures carry an inktrace.v1.ErrorReason.
   * </pre>
   */
  public static final class DetectorServiceBlockingV2Stub
      extends io.grpc.stub.AbstractBlockingStub<DetectorServiceBlockingV2Stub> {
    private DetectorServiceBlockingV2Stub(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      super(channel, callOptions);
    }

    @java.lang.Override
    protected DetectorServiceBlockingV2Stub build(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      return new DetectorServiceBlockingV2Stub(channel, callOptions);
    }

    /**
     * <pre>
     * Gives a verdict on one text. A verdict is evidence, not proof.
     * </pre>
     */
    public io.github.inktrace.detector.v1.DetectResponse detect(io.github.inktrace.detector.v1.DetectRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getDetectMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Gives verdicts on up to 1,000 texts. One that fails has an error in its place.
     * </pre>
     */
    public io.github.inktrace.detector.v1.DetectBatchResponse detectBatch(io.github.inktrace.detector.v1.DetectBatchRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getDetectBatchMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Gives a verdict on each text in a file: plain text, Markdown, HTML, PDF, DOCX, CSV or JSON Lines.
     * Offsets are into the text that was taken from it, which the spans hold.
     * </pre>
     */
    public io.github.inktrace.detector.v1.DetectFileResponse detectFile(io.github.inktrace.detector.v1.DetectFileRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getDetectFileMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Gives a result for each request, in order, for as long as they come. When the
     * server is busy it reads more slowly, so receive while you send.
     * </pre>
     */
    @io.grpc.ExperimentalApi("https://github.com/grpc/grpc-java/issues/10918")
    public io.grpc.stub.BlockingClientCall<io.github.inktrace.detector.v1.DetectStreamRequest, io.github.inktrace.detector.v1.DetectStreamResponse>
        detectStream() {
      return io.grpc.stub.ClientCalls.blockingBidiStreamingCall(
          getChannel(), getDetectStreamMethod(), getCallOptions());
    }
  }

  /**
   * A stub to allow clients to do limited synchronous rpc calls to service DetectorService.
   * <pre>
   * Tells whether texts were written by an LLM. Failures carry an inktrace.v1.ErrorReason.
   * </pre>
   */
  public static final class DetectorServiceBlockingStub
      extends io.grpc.stub.AbstractBlockingStub<DetectorServiceBlockingStub> {
    private DetectorServiceBlockingStub(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      super(channel, callOptions);
    }

    @java.lang.Override
    protected DetectorServiceBlockingStub build(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      return new DetectorServiceBlockingStub(channel, callOptions);
    }

    /**
     * <pre>
     * Gives a verdict on one text. A verdict is evidence, not proof.
     * </pre>
     */
    public io.github.inktrace.detector.v1.DetectResponse detect(io.github.inktrace.detector.v1.DetectRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getDetectMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Gives verdicts on up to 1,000 texts. One that fails has an error in its place.
     * </pre>
     */
    public io.github.inktrace.detector.v1.DetectBatchResponse detectBatch(io.github.inktrace.detector.v1.DetectBatchRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getDetectBatchMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Gives a verdict on each text in a file: plain text, Markdown, HTML, PDF, DOCX, CSV or JSON Lines.
     * Offsets are into the text that was taken from it, which the spans hold.
     * </pre>
     */
    public io.github.inktrace.detector.v1.DetectFileResponse detectFile(io.github.inktrace.detector.v1.DetectFileRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getDetectFileMethod(), getCallOptions(), request);
    }
  }

  /**
   * A stub to allow clients to do ListenableFuture-style rpc calls to service DetectorService.
   * <pre>
   * Tells whether texts were written by an LLM. Failures carry an inktrace.v1.ErrorReason.
   * </pre>
   */
  public static final class DetectorServiceFutureStub
      extends io.grpc.stub.AbstractFutureStub<DetectorServiceFutureStub> {
    private DetectorServiceFutureStub(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      super(channel, callOptions);
    }

    @java.lang.Override
    protected DetectorServiceFutureStub build(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      return new DetectorServiceFutureStub(channel, callOptions);
    }

    /**
     * <pre>
     * Gives a verdict on one text. A verdict is evidence, not proof.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<io.github.inktrace.detector.v1.DetectResponse> detect(
        io.github.inktrace.detector.v1.DetectRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getDetectMethod(), getCallOptions()), request);
    }

    /**
     * <pre>
     * Gives verdicts on up to 1,000 texts. One that fails has an error in its place.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<io.github.inktrace.detector.v1.DetectBatchResponse> detectBatch(
        io.github.inktrace.detector.v1.DetectBatchRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getDetectBatchMethod(), getCallOptions()), request);
    }

    /**
     * <pre>
     * Gives a verdict on each text in a file: plain text, Markdown, HTML, PDF, DOCX, CSV or JSON Lines.
     * Offsets are into the text that was taken from it, which the spans hold.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<io.github.inktrace.detector.v1.DetectFileResponse> detectFile(
        io.github.inktrace.detector.v1.DetectFileRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getDetectFileMethod(), getCallOptions()), request);
    }
  }

  private static final int METHODID_DETECT = 0;
  private static final int METHODID_DETECT_BATCH = 1;
  private static final int METHODID_DETECT_FILE = 2;
  private static final int METHODID_DETECT_STREAM = 3;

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
        case METHODID_DETECT:
          serviceImpl.detect((io.github.inktrace.detector.v1.DetectRequest) request,
              (io.grpc.stub.StreamObserver<io.github.inktrace.detector.v1.DetectResponse>) responseObserver);
          break;
        case METHODID_DETECT_BATCH:
          serviceImpl.detectBatch((io.github.inktrace.detector.v1.DetectBatchRequest) request,
              (io.grpc.stub.StreamObserver<io.github.inktrace.detector.v1.DetectBatchResponse>) responseObserver);
          break;
        case METHODID_DETECT_FILE:
          serviceImpl.detectFile((io.github.inktrace.detector.v1.DetectFileRequest) request,
              (io.grpc.stub.StreamObserver<io.github.inktrace.detector.v1.DetectFileResponse>) responseObserver);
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
        case METHODID_DETECT_STREAM:
          return (io.grpc.stub.StreamObserver<Req>) serviceImpl.detectStream(
              (io.grpc.stub.StreamObserver<io.github.inktrace.detector.v1.DetectStreamResponse>) responseObserver);
        default:
          throw new AssertionError();
      }
    }
  }

  public static final io.grpc.ServerServiceDefinition bindService(AsyncService service) {
    return io.grpc.ServerServiceDefinition.builder(getServiceDescriptor())
        .addMethod(
          getDetectMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              io.github.inktrace.detector.v1.DetectRequest,
              io.github.inktrace.detector.v1.DetectResponse>(
                service, METHODID_DETECT)))
        .addMethod(
          getDetectBatchMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              io.github.inktrace.detector.v1.DetectBatchRequest,
              io.github.inktrace.detector.v1.DetectBatchResponse>(
                service, METHODID_DETECT_BATCH)))
        .addMethod(
          getDetectFileMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              io.github.inktrace.detector.v1.DetectFileRequest,
              io.github.inktrace.detector.v1.DetectFileResponse>(
                service, METHODID_DETECT_FILE)))
        .addMethod(
          getDetectStreamMethod(),
          io.grpc.stub.ServerCalls.asyncBidiStreamingCall(
            new MethodHandlers<
              io.github.inktrace.detector.v1.DetectStreamRequest,
              io.github.inktrace.detector.v1.DetectStreamResponse>(
                service, METHODID_DETECT_STREAM)))
        .build();
  }

  private static abstract class DetectorServiceBaseDescriptorSupplier
      implements io.grpc.protobuf.ProtoFileDescriptorSupplier, io.grpc.protobuf.ProtoServiceDescriptorSupplier {
    DetectorServiceBaseDescriptorSupplier() {}

    @java.lang.Override
    public com.google.protobuf.Descriptors.FileDescriptor getFileDescriptor() {
      return io.github.inktrace.detector.v1.Detector.getDescriptor();
    }

    @java.lang.Override
    public com.google.protobuf.Descriptors.ServiceDescriptor getServiceDescriptor() {
      return getFileDescriptor().findServiceByName("DetectorService");
    }
  }

  private static final class DetectorServiceFileDescriptorSupplier
      extends DetectorServiceBaseDescriptorSupplier {
    DetectorServiceFileDescriptorSupplier() {}
  }

  private static final class DetectorServiceMethodDescriptorSupplier
      extends DetectorServiceBaseDescriptorSupplier
      implements io.grpc.protobuf.ProtoMethodDescriptorSupplier {
    private final java.lang.String methodName;

    DetectorServiceMethodDescriptorSupplier(java.lang.String methodName) {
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
      synchronized (DetectorServiceGrpc.class) {
        result = serviceDescriptor;
        if (result == null) {
          serviceDescriptor = result = io.grpc.ServiceDescriptor.newBuilder(SERVICE_NAME)
              .setSchemaDescriptor(new DetectorServiceFileDescriptorSupplier())
              .addMethod(getDetectMethod())
              .addMethod(getDetectBatchMethod())
              .addMethod(getDetectFileMethod())
              .addMethod(getDetectStreamMethod())
              .build();
        }
      }
    }
    return result;
  }
}
