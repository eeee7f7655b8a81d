"""The custom resources, as the types that the CRDs are generated from."""
