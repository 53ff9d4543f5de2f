//! A log through replicas and CDC pipelines.
