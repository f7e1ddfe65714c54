from semverguard.source.resolve.build_facts import BuildFacts

Circumstances = BuildFacts
