package io.github.inktrace.rewriter.v1;

import static io.grpc.MethodDescriptor.generateFullMethodName;

/**
 * <pre>
 * Has a chat model revise texts. Failures carry an inktrace.v1.ErrorReason.
 * </pre>
 */
@io.grpc.stub.annotations.GrpcGenerated
public final class RewriterServiceGrpc {

  private RewriterServiceGrpc() {}

  public static final java.lang.String SERVICE_NAME = "inktrace.rewriter.v1.RewriterService";

  // Static method descriptors that strictly reflect the proto.
  private static volatile io.grpc.MethodDescriptor<io.github.inktrace.rewriter.v1.RewriteRequest,
      io.github.inktrace.rewriter.v1.RewriteResponse> getRewriteMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "Rewrite",
      requestType = io.github.inktrace.rewriter.v1.RewriteRequest.class,
      responseType = io.github.inktrace.rewriter.v1.RewriteResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<io.github.inktrace.rewriter.v1.RewriteRequest,
      io.github.inktrace.rewriter.v1.RewriteResponse> getRewriteMethod() {
    io.grpc.MethodDescriptor<io.github.inktrace.rewriter.v1.RewriteRequest, io.github.inktrace.rewriter.v1.RewriteResponse> getRewriteMethod;
    if ((getRewriteMethod = RewriterServiceGrpc.getRewriteMethod) == null) {
      synchronized (RewriterServiceGrpc.class) {
        if ((getRewriteMethod = RewriterServiceGrpc.getRewriteMethod) == null) {
          RewriterServiceGrpc.getRewriteMethod = getRewriteMethod =
              io.grpc.MethodDescriptor.<io.github.inktrace.rewriter.v1.RewriteRequest, io.github.inktrace.rewriter.v1.RewriteResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "Rewrite"))
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  io.github.inktrace.rewriter.v1.RewriteRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  io.github.inktrace.rewriter.v1.RewriteResponse.getDefaultInstance()))
              .setSchemaDescriptor(new RewriterServiceMethodDescriptorSupplier("Rewrite"))
              .build();
        }
      }
    }
    return getRewriteMethod;
  }

  /**
   * Creates a new async stub that supports all call types for the service
   */
  public static RewriterServiceStub newStub(io.grpc.Channel channel) {
    io.grpc.stub.AbstractStub.StubFactory<RewriterServiceStub> factory =
      new io.grpc.stub.AbstractStub.StubFactory<RewriterServiceStub>() {
        @java.lang.Override
        public RewriterServiceStub newStub(io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
          return new RewriterServiceStub(channel, callOptions);
        }
      };
    return RewriterServiceStub.newStub(factory, channel);
  }

  /**
   * Creates a new blocking-style stub that supports all types of calls on the service
   */
  public static RewriterServiceBlockingV2Stub newBlockingV2Stub(
      io.grpc.Channel channel) {
    io.grpc.stub.AbstractStub.StubFactory<RewriterServiceBlockingV2Stub> factory =
      new io.grpc.stub.AbstractStub.StubFactory<RewriterServiceBlockingV2Stub>() {
        @java.lang.Override
        public RewriterServiceBlockingV2Stub newStub(io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
          return new RewriterServiceBlockingV2Stub(channel, callOptions);
        }
      };
    return RewriterServiceBlockingV2Stub.newStub(factory, channel);
  }

  /**
   * Creates a new blocking-style stub that supports unary and streaming output calls on the service
   */
  public static RewriterServiceBlockingStub newBlockingStub(
      io.grpc.Channel channel) {
    io.grpc.stub.AbstractStub.StubFactory<RewriterServiceBlockingStub> factory =
      new io.grpc.stub.AbstractStub.StubFactory<RewriterServiceBlockingStub>() {
        @java.lang.Override
        public RewriterServiceBlockingStub newStub(io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
          return new RewriterServiceBlockingStub(channel, callOptions);
        }
      };
    return RewriterServiceBlockingStub.newStub(factory, channel);
  }

  /**
   * Creates a new ListenableFuture-style stub that supports unary calls on the service
   */
  public static RewriterServiceFutureStub newFutureStub(
      io.grpc.Channel channel) {
    io.grpc.stub.AbstractStub.StubFactory<RewriterServiceFutureStub> factory =
      new io.grpc.stub.AbstractStub.StubFactory<RewriterServiceFutureStub>() {
        @java.lang.Override
        public RewriterServiceFutureStub newStub(io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
          return new RewriterServiceFutureStub(channel, callOptions);
        }
      };
    return RewriterServiceFutureStub.newStub(factory, channel);
  }

  /**
   * <pre>
   * Has a chat model revise texts. Failures carry an inktrace.v1.ErrorReason.
   * </pre>
   */
  public interface AsyncService {

    /**
     * <pre>
     * Sends a text to the chat API that the operator has chosen, and returns
     * independent rewrites of it. It fails only if it gets none.
     * </pre>
     */
    default void rewrite(io.github.inktrace.rewriter.v1.RewriteRequest request,
        io.grpc.stub.StreamObserver<io.github.inktrace.rewriter.v1.RewriteResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getRewriteMethod(), responseObserver);
    }
  }

  /**
   * Base class for the server implementation of the service RewriterService.
   * <pre>
   * Has a chat model revise texts. Failures carry an inktrace.v1.ErrorReason.
   * </pre>
   */
  public static abstract class RewriterServiceImplBase
      implements io.grpc.BindableService, AsyncService {

    @java.lang.Override public final io.grpc.ServerServiceDefinition bindService() {
      return RewriterServiceGrpc.bindService(this);
    }
  }

  /**
   * A stub to allow clients to do asynchronous rpc calls to service RewriterService.
   * <pre>
   * Has a chat model revise texts. Failures carry an inktrace.v1.ErrorReason.
   * </pre>
   */
  public static final class RewriterServiceStub
      extends io.grpc.stub.AbstractAsyncStub<RewriterServiceStub> {
    private RewriterServiceStub(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      super(channel, callOptions);
    }

    @java.lang.Override
    protected RewriterServiceStub build(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      return new RewriterServiceStub(channel, callOptions);
    }

    /**
     * <pre>
     * Sends a text to the chat API that the operator has chosen, and returns
     * independent rewrites of it. It fails only if it gets none.
     * </pre>
     */
    public void rewrite(io.github.inktrace.rewriter.v1.RewriteRequest request,
        io.grpc.stub.StreamObserver<io.github.inktrace.rewriter.v1.RewriteResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getRewriteMethod(), getCallOptions()), request, responseObserver);
    }
  }

  /**
   * A stub to allow clients to do synchronous rpc calls to service RewriterService.
   * <pre>
   * Has a chat model revise texts. Failures carry an inktrace.v1.ErrorReason.
   * </pre>
   */
  public static final class RewriterServiceBlockingV2Stub
      extends io.grpc.stub.AbstractBlockingStub<RewriterServiceBlockingV2Stub> {
    private RewriterServiceBlockingV2Stub(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      super(channel, callOptions);
    }

    @java.lang.Override
    protected RewriterServiceBlockingV2Stub build(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      return new RewriterServiceBlockingV2Stub(channel, callOptions);
    }

    /**
     * <pre>
     * Sends a text to the chat API that the operator has chosen, and returns
     * independent rewrites of it. It fails only if it gets none.
     * </pre>
     */
    public io.github.inktrace.rewriter.v1.RewriteResponse rewrite(io.github.inktrace.rewriter.v1.RewriteRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getRewriteMethod(), getCallOptions(), request);
    }
  }

  /**
   * A stub to allow clients to do limited synchronous rpc calls to service RewriterService.
   * <pre>
   * Has a chat model revise texts. Failures carry an inktrace.v1.ErrorReason.
   * </pre>
   */
  public static final class RewriterServiceBlockingStub
      extends io.grpc.stub.AbstractBlockingStub<RewriterServiceBlockingStub> {
    private RewriterServiceBlockingStub(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      super(channel, callOptions);
    }

    @java.lang.Override
    protected RewriterServiceBlockingStub build(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      return new RewriterServiceBlockingStub(channel, callOptions);
    }

    /**
     * <pre>
     * Sends a text to the chat API that the operator has chosen, and returns
     * independent rewrites of it. It fails only if it gets none.
     * </pre>
     */
    public io.github.inktrace.rewriter.v1.RewriteResponse rewrite(io.github.inktrace.rewriter.v1.RewriteRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getRewriteMethod(), getCallOptions(), request);
    }
  }

  /**
   * A stub to allow clients to do ListenableFuture-style rpc calls to service RewriterService.
   * <pre>
   * Has a chat model revise texts. Failures carry an inktrace.v1.ErrorReason.
   * </pre>
   */
  public static final class RewriterServiceFutureStub
      extends io.grpc.stub.AbstractFutureStub<RewriterServiceFutureStub> {
    private RewriterServiceFutureStub(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      super(channel, callOptions);
    }

    @java.lang.Override
    protected RewriterServiceFutureStub build(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      return new RewriterServiceFutureStub(channel, callOptions);
    }

    /**
     * <pre>
     * Sends a text to the chat API that the operator has chosen, and returns
     * independent rewrites of it. It fails only if it gets none.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<io.github.inktrace.rewriter.v1.RewriteResponse> rewrite(
        io.github.inktrace.rewriter.v1.RewriteRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getRewriteMethod(), getCallOptions()), request);
    }
  }

  private static final int METHODID_REWRITE = 0;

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
        case METHODID_REWRITE:
          serviceImpl.rewrite((io.github.inktrace.rewriter.v1.RewriteRequest) request,
              (io.grpc.stub.StreamObserver<io.github.inktrace.rewriter.v1.RewriteResponse>) responseObserver);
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
          getRewriteMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              io.github.inktrace.rewriter.v1.RewriteRequest,
              io.github.inktrace.rewriter.v1.RewriteResponse>(
                service, METHODID_REWRITE)))
        .build();
  }

  private static abstract class RewriterServiceBaseDescriptorSupplier
      implements io.grpc.protobuf.ProtoFileDescriptorSupplier, io.grpc.protobuf.ProtoServiceDescriptorSupplier {
    RewriterServiceBaseDescriptorSupplier() {}

    @java.lang.Override
    public com.google.protobuf.Descriptors.FileDescriptor getFileDescriptor() {
      return io.github.inktrace.rewriter.v1.Rewriter.getDescriptor();
    }

    @java.lang.Override
    public com.google.protobuf.Descriptors.ServiceDescriptor getServiceDescriptor() {
      return getFileDescriptor().findServiceByName("RewriterService");
    }
  }

  private static final class RewriterServiceFileDescriptorSupplier
      extends RewriterServiceBaseDescriptorSupplier {
    RewriterServiceFileDescriptorSupplier() {}
  }

  private static final class RewriterServiceMethodDescriptorSupplier
      extends RewriterServiceBaseDescriptorSupplier
      implements io.grpc.protobuf.ProtoMethodDescriptorSupplier {
    private final java.lang.String methodName;

    RewriterServiceMethodDescriptorSupplier(java.lang.String methodName) {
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
      synchronized (RewriterServiceGrpc.class) {
        result = serviceDescriptor;
        if (result == null) {
          serviceDescriptor = result = io.grpc.ServiceDescriptor.newBuilder(SERVICE_NAME)
              .setSchemaDescriptor(new RewriterServiceFileDescriptorSupplier())
              .addMethod(getRewriteMethod())
              .build();
        }
      }
    }
    return result;
  }
}
