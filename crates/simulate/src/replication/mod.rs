//! Replicas and CDC pipelines.
