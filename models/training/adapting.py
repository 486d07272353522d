"""`python -m training.adapting`: give the first release's namer new last layers, which read signs.

It takes minutes on a CPU, where training from scratch takes a GPU or days.
"""

from pathlib import Path

import click
import cv2
import numpy as np
import onnx
import torch
from onnx import compose, helper
from torch import Tensor, nn

from kabal_vision.cards import namer
from kabal_vision.cards.runtime import Net
from training import losses, namer_examples
from training.nets import LOGITS
from training.render.assets import Assets
from training.render.paint import Array
from training.render.scene import training_scene
from training.sources import gathered_assets

# In the release's namer: the features of the index and of the card's end, and its own answer.
FEATURES, INDEX_FEATURES, CARD_FEATURES, OLD_LOGITS = "/Concat_output_0", 1152, 576, 21
SIGN_RANKS = [*range(1, 10), 0, 0, 0, 0, *[10] * 5, 11, 11, 11, *[12] * 4, 11, 0, 13, 14]
SCENES_PER_FILE, BATCH, RUN = 100, 256, 16


class Head(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.norm = nn.BatchNorm1d(INDEX_FEATURES + CARD_FEATURES, eps=0.01, affine=False)
        self.dropout = nn.Dropout(0.1)
        self.hidden = nn.Sequential(
            nn.Linear(INDEX_FEATURES + CARD_FEATURES, 256), nn.BatchNorm1d(256), nn.ReLU()
        )
        self.answer = nn.Linear(256, namer.OUTPUTS)
        self.embedding = nn.Linear(INDEX_FEATURES, namer.OUTPUTS - LOGITS)
        # It starts from the old answer: each sign at its rank's logit, each shape at its suit's.
        self.old = nn.Linear(OLD_LOGITS, LOGITS)
        sources = [*SIGN_RANKS, *np.repeat([15, 16, 17, 18, 15], len(namer.INKS)), 19, 20]
        self.old.weight.data = 0.5 * torch.eye(OLD_LOGITS)[sources]

    def forward(self, features: Tensor) -> Tensor:
        seen = self.dropout(self.norm(features[:, :-OLD_LOGITS]))
        direct = [self.old(features[:, -OLD_LOGITS:]), self.embedding(seen[:, :INDEX_FEATURES])]
        outputs: Tensor = self.answer(self.hidden(seen)) + torch.cat(direct, dim=1)
        return outputs


def _body(base: Path) -> onnx.ModelProto:
    model = onnx.load(base / "namer.onnx")
    graph = model.graph
    graph.node.append(
        helper.make_node("Concat", [FEATURES, graph.output.pop().name], ["features"], axis=1)
    )
    graph.output.append(
        helper.make_tensor_value_info("features", onnx.TensorProto.FLOAT, [None] * 2)
    )
    return model


def _examples(work: Path, number: int, assets: Assets, finder: Net, body: Net) -> list[Array]:
    """The features of some crops, as they are and varied, and their answers. Kept in `work`."""
    if not (rendered := work / f"crops-{number}.npz").exists():
        examples: list[tuple[Array, Array]] = []
        for scene in range(SCENES_PER_FILE):
            rng = np.random.default_rng([1, number, scene])
            image, labels, style = training_scene(rng, assets)
            if len(labels):
                examples += namer_examples.examples(rng, image, labels, style, finder)
        np.savez(rendered, *map(np.stack, zip(*examples, strict=True)))
    if not (file := work / f"features-{number}.npz").exists():
        crops, answers = np.load(rendered).values()
        parts = [body(batch) for batch in np.array_split(crops, len(crops) // 64)]
        np.savez(file, np.concatenate(parts).astype(np.float16), answers)
    return list(np.load(file).values())


def _fitted(features: Tensor, answers: Tensor, steps: int) -> Head:
    head = Head()
    optimiser = torch.optim.AdamW(head.parameters(), weight_decay=0.3, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 3e-3, steps, pct_start=0.1)
    for _ in range(steps):
        places = (
            torch.randint(len(features) - RUN, (BATCH // RUN, 1)) + torch.arange(RUN)
        ).flatten()
        loss = losses.sign_loss(head(features[places].float()), answers[places])
        optimiser.zero_grad()
        torch.autograd.backward(loss)
        optimiser.step()
        schedule.step()
    return head.eval()


@click.command(help=__doc__)
@click.argument("base", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--work", type=Path, default="build/training", show_default=True)
@click.option("--scenes", type=click.IntRange(SCENES_PER_FILE), default=4300, show_default=True)
@click.option("--steps", type=click.IntRange(20), default=5000, show_default=True)
def main(base: Path, work: Path, scenes: int, steps: int) -> None:
    cv2.setNumThreads(1)
    torch.set_num_threads(1)
    torch.manual_seed(1)
    assets, body = gathered_assets(work).split()[0], _body(base)
    onnx.save(body, work / "body.onnx")
    nets = Net(base / "finder.onnx", 1), Net(work / "body.onnx", 1)
    files = [_examples(work, number, assets, *nets) for number in range(scenes // SCENES_PER_FILE)]
    features, answers = (
        torch.from_numpy(np.concatenate(part)) for part in zip(*files, strict=True)
    )
    torch.onnx.export(
        _fitted(features, answers, steps),
        (features[:2].float(),),
        work / "head.onnx",
        input_names=["features"],
        dynamic_axes={"features": {0: "count"}},
        opset_version=17,
        dynamo=False,
    )
    head = compose.add_prefix(onnx.load(work / "head.onnx"), "head")
    head.ir_version = body.ir_version
    onnx.save(compose.merge_models(body, head, [("features", "headfeatures")]), work / "namer.onnx")
    click.echo(f"namer.onnx is in {work}")


if __name__ == "__main__":
    main()
