apiVersion: v2
name: skep
description: A metastore that speaks the Hive Metastore's Thrift protocol and Iceberg's REST protocol
type: application
version: 0.2.0
appVersion: 0.2.0
kubeVersion: ">=1.27.0-0"
