import { PhotoReader } from '../../vision/identity/photo-reader.ts';
import { serve } from './child.ts';
import type { EmbeddingReply, EmbeddingRequest } from './embedding-service.ts';

function work(): void {
  let reader: PhotoReader;
  serve<EmbeddingRequest, EmbeddingReply>(async (request) => {
    if ('photo' in request) return reader.read(request.photo);
    reader = await PhotoReader.load(request.model);
    return null;
  });
}

work();
