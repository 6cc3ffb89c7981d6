import { admitted, analyzed } from '../../topology/topics.js';
import { killListInputs, killListStores } from '../board/kill-list.js';
import { controlInput, controlStores } from '../control/in-force.js';
import { defineStage } from '../runtime/define-stage.js';
import { input } from '../runtime/stage.js';
import { answerStores } from './answers.js';
import { alarm, analysisCall, budget, dispatchStores, enqueue } from './dispatch.js';
import { laneStores } from './lanes.js';

export const analyze = defineStage({
  name: 'analyze',
  inputs: [controlInput(), ...killListInputs, budget.input, input(admitted, enqueue)],
  outputs: [analyzed, budget.output],
  stores: [...controlStores, ...killListStores, ...laneStores, ...answerStores, ...dispatchStores, budget.store],
  services: [alarm, analysisCall],
});
