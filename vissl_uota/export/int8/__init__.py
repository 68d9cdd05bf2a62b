"""Quantising an ONNX file to int8, and measuring the result. It needs the extra `onnx`."""
