"""Pretrain, evaluate and use a model: python examples/python_api.py DATA OUTPUT

DATA holds train/ and val/, each with one folder a class. The run is tiny, so that 48 images do.
For a useful model, leave out `epochs` and `batch`.
"""

import sys

import vissl_uota as uota

data, output = sys.argv[1:]
run = uota.train(
    "pretrain/swav_uota_small",
    data=data,
    output=output,
    epochs=2,
    batch=12,
    overrides={"UOTA.TAU": 32},
)
print("Loss by epoch:", [round(line["loss"], 2) for line in run.epochs])
print("kNN top-1:", uota.evaluate(run, data)["knn_top1"])

paths, features = uota.embed(run, f"{data}/val")
print(f"{len(paths)} images, with {features.shape[1]} features each")

sorter = uota.fit_classifier(run, data, run / "sorter.safetensors")
print(uota.predict(sorter, paths[0]))

print("Report:", uota.write_report(run))
uota.export(run, format="safetensors", output=run / "backbone.safetensors")
