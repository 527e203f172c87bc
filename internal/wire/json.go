package wire

import "google.golang.org/protobuf/encoding/protojson"

// JSON is how messages are written for users, by the gateway and by the command line.
var JSON = protojson.MarshalOptions{UseProtoNames: true, EmitDefaultValues: true}
