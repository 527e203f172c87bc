"""Usage: INKTRACE_API_KEY=KEY python example.py HOST:PORT TEXT"""

import os
import sys

import grpc
from google.rpc.error_details_pb2 import ErrorInfo
from grpc_status import rpc_status
from inktrace.detector.v1 import detector_pb2, detector_pb2_grpc

detector = detector_pb2_grpc.DetectorServiceStub(grpc.insecure_channel(sys.argv[1]))
key, text = (("authorization", "Bearer " + os.getenv("INKTRACE_API_KEY", "")),), sys.argv[2]
try:
    response = detector.Detect(detector_pb2.DetectRequest(text=text), metadata=key, timeout=60)
except grpc.RpcError as error:
    status, info = rpc_status.from_call(error), ErrorInfo()  # type: ignore[arg-type]
    sys.exit(info.reason if status and any(detail.Unpack(info) for detail in status.details) else str(error))
for span in response.spans:  # offsets count UTF-8 bytes
    print(detector_pb2.Verdict.Name(span.verdict), text.encode()[span.start : span.end].decode())
